package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.config.VirtualDestination;
import io.heraldmq.engine.config.VirtualDestination.Composite;
import io.heraldmq.engine.config.VirtualDestination.Forward;
import io.heraldmq.engine.config.VirtualDestination.Mirror;
import io.heraldmq.engine.config.VirtualDestination.VirtualTopic;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.selector.InvalidSelectorException;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingSettingsTest extends ConfigFixture {
  @Test
  void switchesChooseTheDefaultRules() {
    assertThat(rules("<broker/>")).containsExactly(VirtualTopic.DEFAULT);
    assertThat(rules("<broker useVirtualTopics='false'/>")).isEmpty();
    assertThat(rules("<broker useMirroredQueues='true'><destinationInterceptors/></broker>"))
        .containsExactly(VirtualTopic.DEFAULT, Mirror.DEFAULT);
  }

  @Test
  void ownInterceptorsReplaceTheDefaultRules() {
    String xml =
        """
        <broker useVirtualTopics='true'><destinationInterceptors>
          <mirroredQueue copyMessage='true' prefix='' postfix='.tap'/>
        </destinationInterceptors></broker>""";
    assertThat(rules(xml)).containsExactly(new Mirror("", ".tap"));
    assertThat(texts(read(xml), Verdict.NOT_NEEDED))
        .anyMatch(t -> t.startsWith("1: useVirtualTopics"));
    assertThat(rules(virtual(""))).isEmpty();
  }

  @Test
  void virtualTopicWithoutANameCoversEveryTopic() {
    String topics =
        "<virtualTopic/><virtualTopic name='a.>' prefix='T.*.' postfix='.x' selectorAware='true'/>";
    assertThat(rules(virtual(topics)))
        .usingRecursiveComparison()
        .isEqualTo(
            List.of(
                new VirtualTopic(
                    new DestinationPattern(Destination.topic(">")),
                    "Consumer.*.",
                    "",
                    false,
                    false),
                new VirtualTopic(
                    new DestinationPattern(Destination.topic("a.>")), "T.*.", ".x", true, false)));
  }

  @Test
  void compositesForwardWithAndWithoutFilters() throws InvalidSelectorException {
    String composites =
        """
        <compositeQueue name='a'><forwardTo>
          <queue physicalName='b'/><topic physicalName='c'/>
        </forwardTo></compositeQueue>
        <compositeTopic name='d' forwardOnly='false'><forwardTo>
          <filteredDestination selector="city LIKE '%burg%'" queue='e'/>
        </forwardTo></compositeTopic>""";
    var plain =
        List.of(
            new Forward(Destination.queue("b"), null), new Forward(Destination.topic("c"), null));
    var filtered =
        List.of(new Forward(Destination.queue("e"), Selector.parse("city LIKE '%burg%'")));
    assertThat(rules(virtual(composites)))
        .hasToString(
            List.of(
                    new Composite(new DestinationPattern(Destination.queue("a")), plain, true),
                    new Composite(new DestinationPattern(Destination.topic("d")), filtered, false))
                .toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      <filteredDestination selector='a =' queue='q'/> | Invalid selector at column
      <filteredDestination queue='q'/>                | needs a selector
      <filteredDestination selector='a = 1'/>         | either a queue or a topic
      <queue physicalName='a.*'/>                     | no wildcard
      <queue/>                                        | needs a physicalName
      <qeue physicalName='a'/>                        | did you mean queue?
      """)
  void badForwardIsNamedAtItsLine(String forward, String cause) {
    String composite =
        "<compositeQueue name='a'><forwardTo>\n" + forward + "</forwardTo></compositeQueue>";
    assertThat(onlyError(virtual(composite))).startsWith("2: ").contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      <compositeQueue name='a'/>                    | needs a <forwardTo>
      <compositeTopic><forwardTo/></compositeTopic> | needs a name
      <virtualTopic name='queue://a'/>              | another kind
      <virtualTopic prefix='a,b'/>                  | no comma
      <compositeQueue name='a' sendWhenNotMatched='true'><forwardTo/></compositeQueue> | selects the rest
      """)
  void ruleThatCannotWorkStopsTheStart(String rule, String cause) {
    assertThat(onlyError(virtual(rule))).contains(cause);
  }

  private List<VirtualDestination> rules(String xml) {
    return config(xml).engine().virtualDestinations();
  }

  private static String virtual(String rules) {
    return broker(
        "<destinationInterceptors><virtualDestinationInterceptor><virtualDestinations>"
            + rules
            + "</virtualDestinations></virtualDestinationInterceptor></destinationInterceptors>");
  }
}

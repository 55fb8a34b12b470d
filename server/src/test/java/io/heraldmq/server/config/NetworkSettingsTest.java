package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.message.Destination;
import io.heraldmq.protocols.openwire.BridgeConfig;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkSettingsTest extends ConfigFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          static:(tcp://a:1,nio://b:2)                    | [[tcp://a:1], [tcp://b:2]]
          static://(tcp://a:1, tcp://b:2)                 | [[tcp://a:1], [tcp://b:2]]
          static:tcp://a:1?wireFormat.maxFrameSize=9999   | [[tcp://a:1]]
          STATIC:(TCP://a:1,tcp://a:1)                    | [[tcp://a:1]]
          static:(ssl://a:1?socket.verifyHostName=false)  | [[ssl://a:1]]
          masterslave:(tcp://a:1,tcp://b:2)               | [[tcp://a:1, tcp://b:2]]
          static:(failover:(tcp://a:1,tcp://b:2)?randomize=false,tcp://c:3) | [[tcp://a:1, tcp://b:2], [tcp://c:3]]
          static:failover:(tcp://a:1,tcp://b:2)?maxReconnectAttempts=0 | [[tcp://a:1, tcp://b:2]]
          """)
  void eachListedBrokerGetsABridgeAndAPairSharesOne(String uri, String addresses) {
    List<BridgeConfig> bridges = config(network("uri='" + uri + "'", "")).bridges();

    assertThat(bridges.stream().map(bridge -> bridge.addresses().get()).toList())
        .hasToString(addresses);
  }

  @Test
  void messagesInDoubtWaitForEverUnlessToldOtherwise() {
    BridgeConfig bridge = config(network("uri='static:(tcp://a:1)'", "")).bridges().get(0);

    assertThat(bridge.rules().holdMillis()).isEqualTo(BridgeRules.UNLIMITED);
  }

  @Test
  void theAttributesAndListsBecomeRules() {
    String attributes =
        """
        uri='static:(tcp://a:1)?initialReconnectDelay=50&amp;maxReconnectDelay=400' name='n'
        duplex='true' networkTTL='3' messageTTL='-1' flowBack='false' inDoubtTimeout='9'
        userName='here' password='p' remoteUserName='there' remotePassword='q'
        destinationFilter='Queue.a.>'""";
    String lists =
        """
        <dynamicallyIncludedDestinations><queue physicalName='a.>'/></dynamicallyIncludedDestinations>
        <excludedDestinations><queue physicalName='a.b,a.c'/></excludedDestinations>
        <staticallyIncludedDestinations><topic physicalName='t'/></staticallyIncludedDestinations>""";
    BridgeConfig bridge = config(network(attributes, lists)).bridges().get(0);
    BridgeRules rules = bridge.rules();

    assertThat(bridge.duplex()).isTrue();
    assertThat(bridge.backoff()).isEqualTo(new BridgeConfig.Backoff(50, 2, 400));
    assertThat(bridge.localLogin()).isEqualTo(new BridgeConfig.Login("here", "p"));
    assertThat(bridge.remoteLogin()).isEqualTo(new BridgeConfig.Login("there", "q"));
    assertThat(List.of(rules.messageTtl(), rules.consumerTtl())).containsExactly(-1, 3);
    assertThat(rules.flowBack()).isFalse();
    assertThat(rules.holdMillis()).isEqualTo(9);
    assertThat(rules.consumerAdvisories()).isEqualTo("ActiveMQ.Advisory.Consumer.Queue.a.>");
    assertThat(List.of("a.a", "a.c", "b", "topic://t", "topic://a.a"))
        .filteredOn(text -> rules.carries(Destination.parse(text, Destination.Kind.QUEUE)))
        .containsExactly("a.a", "topic://t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          uri='multicast://default'                 | static:(tcp://one:61616,tcp://two:61616)
          uri='static:(tcp://a:1'                   | must be like static:(
          uri='static:(vm://other)'                 | must list tcp:// or ssl://
          uri='static:(tcp://a)'                    | with a port
          uri='static:(tcp://a:1)' duplx='true'     | duplex
          uri='static:(tcp://a:1)' prefetchSize='0' | from 1
          name='nowhere'                            | needs a uri
          """)
  void aMistakeStopsTheStartAndSaysWhatToWrite(String attributes, String advice) {
    assertThat(onlyError(network(attributes, ""))).contains(advice);
  }

  @Test
  void twoConnectorsToOneBrokerNeedDifferentNames() {
    String connector = "<networkConnector uri='static:(tcp://a:1)'/>";

    assertThat(
            onlyError(
                broker("<networkConnectors>" + connector + connector + "</networkConnectors>")))
        .contains("a name of its own");
  }

  private static String network(String attributes, String children) {
    return broker(
        "<networkConnectors><networkConnector %s>%s</networkConnector></networkConnectors>"
            .formatted(attributes, children));
  }
}

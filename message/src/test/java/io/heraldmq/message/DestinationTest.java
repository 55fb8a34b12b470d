package io.heraldmq.message;

import static io.heraldmq.message.Destination.queue;
import static io.heraldmq.message.Destination.topic;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.message.Destination.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DestinationTest {
  @ParameterizedTest
  @CsvSource({
    "queue://a, QUEUE, true, false",
    "topic://a, TOPIC, false, false",
    "temp-queue://a, TEMPORARY_QUEUE, true, true",
    "temp-topic://a, TEMPORARY_TOPIC, false, true",
  })
  void aPrefixGivesTheKind(String text, Kind kind, boolean isQueue, boolean isTemporary) {
    Destination parsed = Destination.parse(text, Kind.QUEUE);

    assertThat(parsed).isEqualTo(new Destination(kind, "a")).hasToString(text);
    assertThat(parsed.isQueue()).isEqualTo(isQueue);
    assertThat(parsed.isTopic()).isEqualTo(!isQueue);
    assertThat(parsed.isTemporary()).isEqualTo(isTemporary);
  }

  @Test
  void aNameWithoutAPrefixTakesTheGivenKind() {
    assertThat(Destination.parse("prices", Kind.TOPIC)).isEqualTo(topic("prices"));
  }

  @Test
  void aCompositeListsEachPartOnceInOrder() {
    assertThat(queue("b, topic://a,,a , queue://b,").parts())
        .containsExactly(queue("b"), topic("a"), queue("a"));
  }

  @Test
  void aPlainNameIsItsOnlyPart() {
    assertThat(topic("a.b").isComposite()).isFalse();
    assertThat(topic("a.b").parts()).containsExactly(topic("a.b"));
  }
}

package io.heraldmq.message;

import static io.heraldmq.message.Destination.queue;
import static io.heraldmq.message.Destination.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MessageTest {
  private final Message sent =
      Message.builder(new MessageId(new ProducerId("c", 1, 2), 3), topic("orders"))
          .bodyType(BodyType.BLOB)
          .replyTo(queue("replies"))
          .originalTransactionId(new TransactionId.Local("c", 4))
          .groupId("group")
          .groupSequence(5)
          .correlationId("correlation")
          .type("type")
          .userId("user")
          .persistent(true)
          .priority((byte) 6)
          .timestamp(7)
          .expiration(8)
          .brokerInTime(9)
          .redeliveryCount(10)
          .brokerPath(List.of("east"))
          .properties(MessageProperties.encode(Map.of("a", 1)))
          .content(new byte[] {11})
          .compressed(true)
          .blob(new Blob("file:a", null, true))
          .subject(new Subject.ConnectionEnd("c"))
          .build();

  @Test
  void routingChangesTheDestinationsAndNothingElse() {
    Message routed = sent.routedTo(queue("billing"));

    assertThat(routed.destination()).isEqualTo(queue("billing"));
    assertThat(routed.originalDestination()).isEqualTo(topic("orders"));
    assertThat(routed)
        .usingRecursiveComparison()
        .ignoringFields("destination", "originalDestination")
        .isEqualTo(sent);
    assertThat(routed.content()).isSameAs(sent.content());
  }

  @Test
  void theFirstDestinationSurvivesFurtherRouting() {
    assertThat(sent.routedTo(queue("a")).routedTo(queue("b")).originalDestination())
        .isEqualTo(topic("orders"));
  }

  @Test
  void routingToItsOwnDestinationChangesNothing() {
    assertThat(sent.routedTo(topic("orders"))).isSameAs(sent);
  }
}

package io.heraldmq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.config.VirtualDestination.VirtualTopic;
import io.heraldmq.message.Destination;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConsumerQueuesTest {
  @Test
  void aTopicFeedsTheQueuesThatNameItOrMatchIt() {
    ConsumerQueues queues =
        queues("C.*.", "", "C.a.T.eu", "C.b.T.eu", "C.a.T.us", "C.a.T", "C.c.T.*", "C.d.>");

    assertThat(fed(queues, "T.eu"))
        .containsExactlyInAnyOrder("C.a.T.eu", "C.b.T.eu", "C.c.T.*", "C.d.>");

    queues.remove(Destination.queue("C.a.T.eu"));
    queues.remove(Destination.queue("C.d.>"));
    queues.remove(Destination.queue("other"));
    assertThat(fed(queues, "T.eu")).containsExactlyInAnyOrder("C.b.T.eu", "C.c.T.*");
  }

  @Test
  void aWildcardCountsInThePostfixButNotInTheTopic() {
    ConsumerQueues queues = queues("C.to-", "-in.*", "C.to-T-in.a", "C.to-T-in", "C.to-U-in.a");

    assertThat(fed(queues, "T")).containsExactly("C.to-T-in.a");
    assertThat(fed(queues("C.*.", "", "C.a.T", "C.a.>"), ">")).containsExactly("C.a.>");
  }

  private static ConsumerQueues queues(String prefix, String postfix, String... names) {
    var queues =
        new ConsumerQueues(
            new VirtualTopic(VirtualTopic.DEFAULT.topics(), prefix, postfix, false, false));
    Stream.of(names).map(Destination::queue).forEach(queues::add);
    return queues;
  }

  private static List<String> fed(ConsumerQueues queues, String topic) {
    return queues.fedBy(Destination.topic(topic)).stream().map(Destination::name).toList();
  }
}

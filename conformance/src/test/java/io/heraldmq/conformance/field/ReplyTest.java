package io.heraldmq.conformance.field;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.TemporaryQueue;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The stock client refuses to send to a temporary queue until an advisory has told it that the
 * queue exists. Those advisories must therefore reach a new connection ahead of the answer to its
 * first producer.
 */
class ReplyTest extends SharedBrokerScenarios {
  @Test
  @Tag("classic-fails")
  void aNewConnectionCanReplyToATemporaryQueueAtOnce() throws Exception {
    var requester = session();
    List<TemporaryQueue> replyQueues = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      replyQueues.add(requester.createTemporaryQueue());
    }

    for (int i = 9; i < replyQueues.size(); i += 10) {
      try (var waiting = requester.createConsumer(replyQueues.get(i))) {
        send(replyQueues.get(i), "done");
        expect(waiting, "done");
      }
    }
  }
}

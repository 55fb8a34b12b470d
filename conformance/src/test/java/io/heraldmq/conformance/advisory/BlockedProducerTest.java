package io.heraldmq.conformance.advisory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.FutureTask;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What follows FULL and FastProducer when sends are allowed to wait. */
class BlockedProducerTest extends AdvisoryScenarios {
  private static final int MESSAGES = 40;
  private static final String LARGE = "x".repeat(8_000);

  @Override
  protected void configure() {
    broker.children(
        policies(
            """
            <policyEntry queue="small.>" memoryLimit="64kb" advisoryWhenFull="true">
              <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
            </policyEntry>
            <policyEntry queue="spilling.>" memoryLimit="64kb" advisoryWhenFull="true"/>
            """));
  }

  @Test
  void aBlockedProducersOwnConnectionCanMakeRoomForIt() throws Exception {
    overfillAndDrainOnOneConnection(true);
  }

  @Test
  @Tag("classic-fails")
  void soCanThatOfAProducerWhichDoesNotAwaitItsSends() throws Exception {
    overfillAndDrainOnOneConnection(false);
  }

  private void overfillAndDrainOnOneConnection(boolean awaitsEachSend) throws Exception {
    var small = new ActiveMQQueue("small." + name);
    var full = watch("FULL", small);
    var client = client().nonPersistent();
    client.stock().setAlwaysSyncSend(awaitsEachSend);
    var sending =
        new FutureTask<Void>(
            () -> {
              for (int i = 0; i < MESSAGES; i++) {
                client.send(small, LARGE, "number", i);
              }
              return null;
            });
    new Thread(sending).start();
    full.next();

    var sameConnection = session(client.connection);
    send(sameConnection, queue, "another producer is not held up");
    var consumer = sameConnection.createConsumer(small);
    for (int i = 0; i < MESSAGES; i++) {
      assertEquals(i, next(consumer).getIntProperty("number"));
    }
    sending.get();
  }

  @Test
  void withoutAMemoryCursorTheBacklogGrowsPastTheLimit() throws Exception {
    var spilling = new ActiveMQQueue("spilling." + name);
    var full = watch("FULL", spilling);
    var client = client().nonPersistent();
    for (int i = 0; i < MESSAGES; i++) {
      client.send(spilling, LARGE);
    }

    full.assertQuiet();
  }
}

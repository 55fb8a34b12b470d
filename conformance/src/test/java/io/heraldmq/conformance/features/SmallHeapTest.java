package io.heraldmq.conformance.features;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_DELAY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Traffic;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the broker remembers must fit its heap, here a quarter of 256 MB. */
@Tag("classic-fails")
class SmallHeapTest extends FeatureScenarios {
  private static final int BATCH = 5_000;

  @Override
  protected void configure() {
    broker
        .inOwnJvm("-Xmx64m")
        .children(
            policies(
                """
                <policyEntry topic="last.>">
                  <subscriptionRecoveryPolicy>
                    <lastImageSubscriptionRecoveryPolicy/>
                  </subscriptionRecoveryPolicy>
                </policyEntry>
                """));
  }

  @Test
  void aQuarterOfAMillionScheduledMessagesWaitThroughAKillWhileThoseDueArrive() throws Exception {
    var random = new Random(1);
    int dueEvery = 25;
    for (int first = 0; first < 250_000; first += BATCH) {
      int offset = first;
      Traffic.fill(
          broker,
          queue,
          BATCH,
          (job, i) -> {
            job.setIntProperty("number", offset + i);
            long later = i % dueEvery == 0 ? 1 : 3_600_000;
            job.setLongProperty(AMQ_SCHEDULED_DELAY, later + random.nextInt(5_000));
          });
    }
    killAndRestart();

    var consumer = client().consume(queue);
    var seen = new BitSet();
    for (int i = 0; i < 250_000 / dueEvery; i++) {
      int number = next(consumer).getIntProperty("number");
      assertTrue(number % dueEvery == 0 && !seen.get(number), "Unexpected: " + number);
      seen.set(number);
    }
    expectNothing(consumer);
  }

  @Test
  void groupsThatNobodyClosesAreForgottenInTime() throws Exception {
    var consumed = new AtomicInteger();
    var worker = client("jms.optimizeAcknowledge=true");
    var producer = client().nonPersistent();
    producer.stock().setAlwaysSyncSend(false);
    int queues = 10;
    int count = 300_000;
    for (int i = 0; i < queues; i++) {
      worker.consume(queue(name + i)).setMessageListener(message -> consumed.incrementAndGet());
    }

    for (int i = 0; i < count; i++) {
      producer.send(queue(name + i % queues), "", GROUP, "order " + i);
    }
    await("all are consumed", () -> consumed.get() == count);
  }

  @Test
  void aRecoveryPolicyKeepsWhatLeftMemoryDuringItsTransactionOnceThatCommits() throws Exception {
    var sender = client(SESSION_TRANSACTED).nonPersistent();
    String large = "x".repeat(100_000);
    for (String outcome : List.of("committed", "rolled back")) {
      for (int i = 0; i < 60; i++) {
        sender.send(topic("unkept"), large);
      }
      sender.send(topic("last." + name), large, "outcome", outcome);
      if (outcome.equals("committed")) {
        sender.session.commit();
      }
    }
    sender.session.rollback();

    var retroactive = client().consume(topic("last." + name + "?consumer.retroactive=true"));
    assertEquals("committed", next(retroactive).getStringProperty("outcome"));
  }

  @Test
  void aTransactionLargerThanTheHeapLeavesItsLastMessageToTheRecoveryPolicy() throws Exception {
    var sender = client(SESSION_TRANSACTED).nonPersistent();
    String large = "x".repeat(100_000);
    for (int i = 1; i <= 800; i++) {
      sender.send(topic("last." + name), large, "number", i);
    }
    sender.session.commit();

    var retroactive = client().consume(topic("last." + name + "?consumer.retroactive=true"));
    assertEquals(800, next(retroactive).getIntProperty("number"));
  }

  @Test
  void theLargestRecoveryPoliciesGiveWay() throws Exception {
    var client = client().nonPersistent();
    client.send(topic("last.small"), "kept");
    // Larger than what the other scenarios keep on this broker.
    String large = "x".repeat(200_000);
    for (int i = 0; i < 400; i++) {
      client.send(topic("last.large" + i), large);
    }

    expect(client.consume(topic("last.small?consumer.retroactive=true")), "kept");
  }
}

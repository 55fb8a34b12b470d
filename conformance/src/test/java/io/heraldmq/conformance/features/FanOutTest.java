package io.heraldmq.conformance.features;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.DataFolder;
import io.heraldmq.conformance.harness.Traffic;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One send that reaches many queues. */
class FanOutTest extends FeatureScenarios {
  private static final int QUEUES = 20;

  @Override
  protected void configure() {
    broker.inOwnJvm();
  }

  @Test
  void aConsumerQueueCollectsFromItsCreationOnwardsEvenThroughAKill() throws Exception {
    var virtual = topic("VirtualTopic." + name);
    var billing = queue("Consumer.billing.VirtualTopic." + name);
    var client = client();
    client.send(virtual, "before the queue existed");
    client.consume(billing).close();
    client.send(virtual, "while its consumer was away");
    killAndRestart();
    client().send(virtual, "after the restart");

    expectOnly(client().consume(billing), "while its consumer was away", "after the restart");
  }

  @Test
  @Tag("classic-fails")
  void aBodyIsStoredOnceHoweverManyQueuesHoldIt() throws Exception {
    var virtual = virtualTopicWithQueues();
    int count = 50;
    int bytesEach = 200_000;
    long before = DataFolder.bytes(broker);
    var session = session();
    Traffic.sendNumbered(session, session.createProducer(virtual), 0, count, bytesEach);

    long growth = DataFolder.bytes(broker) - before;
    assertTrue(growth < 3L * count * bytesEach, "The store grew by " + growth);
    Traffic.expectNumbered(client().consume(consumerQueue(0)), 0, count, bytesEach);
    Traffic.expectNumbered(client().consume(consumerQueue(QUEUES - 1)), 0, count, bytesEach);
  }

  @Test
  @Tag("classic-fails")
  void afterAKillEveryQueueHasTheSameMessages() throws Exception {
    var virtual = virtualTopicWithQueues();
    var client = client();
    var confirmed = new AtomicInteger();
    var sending =
        Traffic.inBackground(
            () ->
                assertThrows(
                    JMSException.class,
                    () -> {
                      for (int i = 0; i < 1_000_000; i++) {
                        client.send(virtual, Integer.toString(i));
                        confirmed.incrementAndGet();
                      }
                    }));
    await("sends are under way", () -> confirmed.get() >= 100);
    killAndRestart();
    Traffic.outcomeOf(sending);
    client().send(virtual, "end");

    Set<String> afterTheConfirmed = new HashSet<>();
    var reader = client();
    for (int i = 0; i < QUEUES; i++) {
      var consumer = reader.consume(consumerQueue(i));
      expect(consumer, numbers(0, confirmed.get()));
      afterTheConfirmed.add(textOf(next(consumer)));
    }
    assertEquals(1, afterTheConfirmed.size(), "The queues differ: " + afterTheConfirmed);
  }

  private Topic virtualTopicWithQueues() throws JMSException {
    var client = client();
    for (int i = 0; i < QUEUES; i++) {
      client.consume(consumerQueue(i)).close();
    }
    return topic("VirtualTopic." + name);
  }

  private Destination consumerQueue(int number) {
    return queue("Consumer.c" + number + ".VirtualTopic." + name);
  }
}

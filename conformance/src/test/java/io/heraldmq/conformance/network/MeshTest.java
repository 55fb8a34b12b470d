package io.heraldmq.conformance.network;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.Session;
import java.util.List;
import org.apache.activemq.advisory.AdvisorySupport;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Three brokers, each one hop from the others. */
@Tag("classic-fails")
class MeshTest extends NetworkScenarios {
  private final Broker first = near("first");
  private final Broker second = near("second");
  private final Broker third = near("third");

  @BeforeAll
  void startBrokers() throws Exception {
    first.start();
    second.children(bridgeTo(first.url(), "duplex='true'", "")).start();
    third.children(bridgeTo(first.url() + "," + second.url(), "duplex='true'", "")).start();
  }

  @Test
  void strandedMessagesFollowTheirConsumerRoundTheMeshInOrder() throws Exception {
    Session sender = at(first);
    var producer = sender.createProducer(queue);
    for (String number : numbers(0, 50)) {
      var message = sender.createTextMessage(number);
      message.setStringProperty("_AMQ_DUPL_ID", number);
      producer.send(message);
    }
    int taken = 0;
    for (Broker where : List.of(second, first, third, second, first)) {
      var puller = session(where.connect("jms.prefetchPolicy.all=0")).createConsumer(queue);
      expect(puller, numbers(taken, taken + 10));
      taken += 10;
      int left = 50 - taken;
      await("the rest have crossed", () -> depthAt(where) == left);
      var demand = watchDemand(where == first ? second : first, queue);
      puller.close();
      awaitCount(demand, 0);
    }
    expectNothing(consume(third, queue));
  }

  @Test
  void aConsumerQueueGetsOneCopyThoughItsTopicCrossesToo() throws Exception {
    var virtual = new ActiveMQTopic("VirtualTopic." + name);
    var consumerQueue = new ActiveMQQueue("Consumer.a.VirtualTopic." + name);
    var subscriber = consume(second, virtual);
    var consumer = consume(second, consumerQueue);
    awaitDemand(first, consumerQueue, 1);
    send(at(first), virtual, "one", "two");

    expect(subscriber, "one", "two");
    expectOnly(consumer, "one", "two");
  }

  @Test
  void aTemporaryQueuesCopiesGoWithIt() throws Exception {
    var changes = consume(third, AdvisorySupport.TEMP_QUEUE_ADVISORY_TOPIC);
    at(first).createTemporaryQueue().delete();

    assertEquals("destination.created", next(changes).getStringProperty("eventType"));
    assertEquals("destination.removed", next(changes).getStringProperty("eventType"));
    expectNothing(changes);
  }

  private int depthAt(Broker where) throws Exception {
    try (var connection = where.connect()) {
      int depth = 0;
      for (var all = session(connection).createBrowser(queue).getEnumeration();
          all.hasMoreElements();
          all.nextElement()) {
        depth++;
      }
      return depth;
    }
  }
}

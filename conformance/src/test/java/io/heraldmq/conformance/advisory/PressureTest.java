package io.heraldmq.conformance.advisory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.ProducerInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PressureTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker.children(
        policies(
                """
                <policyEntry queue="slow.>" advisoryForSlowConsumers="true"/>
                <policyEntry topic="slow.>" advisoryForSlowConsumers="true"/>
                <policyEntry topic="lossy.>" advisoryForDiscardingMessages="true">
                  <pendingMessageLimitStrategy>
                    <constantPendingMessageLimitStrategy limit="3"/>
                  </pendingMessageLimitStrategy>
                </policyEntry>
                <policyEntry topic="quietlyLossy.>">
                  <pendingMessageLimitStrategy>
                    <constantPendingMessageLimitStrategy limit="3"/>
                  </pendingMessageLimitStrategy>
                </policyEntry>
                <policyEntry queue="small.>" memoryLimit="64kb" producerFlowControl="true"
                    advisoryWhenFull="true" advisoryForFastProducers="true">
                  <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
                </policyEntry>
                <policyEntry topic="small.>" memoryLimit="64kb" producerFlowControl="true"
                    advisoryWhenFull="true" advisoryForFastProducers="true">
                  <pendingSubscriberPolicy><vmCursor/></pendingSubscriberPolicy>
                </policyEntry>
                <policyEntry queue="quietlySmall.>" memoryLimit="64kb" producerFlowControl="true">
                  <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
                </policyEntry>
                """)
            + "<systemUsage><systemUsage sendFailIfNoSpace=\"true\"/></systemUsage>");
  }

  @ParameterizedTest
  @EnumSource
  void aConsumerThatFallsBehindIsAnnouncedAsSlow(Kind kind) throws Exception {
    var destination = kind.named("slow." + name);
    var watcher = watch("SlowConsumer", destination);
    var idle = idleConsumer(destination);
    sendNumbered(destination, 20);

    var advisory = watcher.next();
    assertEquals(idOf(idle).toString(), advisory.getStringProperty("consumerId"));
    assertEquals(idOf(idle), Watcher.data(advisory, ConsumerInfo.class).getConsumerId());
  }

  @Test
  void aConsumerWithRoomInItsPrefetchIsNotSlow() throws Exception {
    var topic = new ActiveMQTopic("slow." + name);
    var watcher = watch("SlowConsumer", topic);
    client().consume(topic);
    sendNumbered(topic, 20);

    watcher.assertQuiet();
  }

  @Test
  void eachMessageDroppedForASlowSubscriberIsAnnounced() throws Exception {
    var topic = new ActiveMQTopic("lossy." + name);
    var watcher = watch("MessageDiscarded", topic);
    var idle = idleConsumer(topic);
    var ids = sendNumbered(topic, 8);

    // Two messages are prefetched and the newest three may wait, so the three between them go.
    for (int dropped = 1; dropped <= 3; dropped++) {
      var advisory = watcher.next();
      var id = ids.get(1 + dropped);
      assertEquals(id, advisory.getStringProperty("orignalMessageId"));
      assertEquals(id, Watcher.data(advisory, ActiveMQTextMessage.class).getJMSMessageID());
      assertEquals(idOf(idle).toString(), advisory.getStringProperty("consumerId"));
      assertEquals(dropped, advisory.getObjectProperty("discardedCount"));
    }
    watcher.assertQuiet();
  }

  @Test
  void aPendingLimitCountsOnlyWhatWaitsBeyondThePrefetch() throws Exception {
    var topic = new ActiveMQTopic("lossy." + name);
    var watcher = watch("MessageDiscarded", topic);
    var idle = client("jms.prefetchPolicy.all=50").consume(topic);
    var burst = client(Session.SESSION_TRANSACTED).nonPersistent();
    for (String number : numbers(0, 53)) {
      burst.send(topic, number);
    }
    burst.session.commit();
    watcher.assertQuiet();

    expect(idle, numbers(0, 53));
  }

  @Test
  void slowSubscribersAndDiscardsAreNotAnnouncedUntilAPolicyAsks() throws Exception {
    var topic = new ActiveMQTopic("quietlyLossy." + name);
    var slow = watch("SlowConsumer", topic);
    var discarded = watch("MessageDiscarded", topic);
    idleConsumer(topic);
    sendNumbered(topic, 20);

    slow.assertQuiet();
    discarded.assertQuiet();
  }

  @ParameterizedTest
  @EnumSource
  void aDestinationAtItsMemoryLimitIsAnnouncedAsFull(Kind kind) throws Exception {
    var destination = kind.named("small." + name);
    var watcher = watch("FULL", destination);
    fill(destination);

    var advisory = watcher.next();
    assertTrue(advisory.getStringProperty("usageName").contains(destination.getPhysicalName()));
    assertTrue(advisory.getLongProperty("usageCount") > 0);
    assertNull(advisory.getDataStructure());
  }

  @ParameterizedTest
  @EnumSource
  void theProducerThatMeetsAFullDestinationIsAnnouncedAsFast(Kind kind) throws Exception {
    var destination = kind.named("small." + name);
    var watcher = watch("FastProducer", destination);
    var id = fill(destination);

    var advisory = watcher.next();
    assertEquals(id.toString(), advisory.getStringProperty("producerId"));
    assertEquals(id, Watcher.data(advisory, ProducerInfo.class).getProducerId());
  }

  @Test
  void fullQueuesAndFastProducersAreNotAnnouncedUntilAPolicyAsks() throws Exception {
    var queue = new ActiveMQQueue("quietlySmall." + name);
    var full = watch("FULL", queue);
    var fast = watch("FastProducer", queue);
    fill(queue);

    full.assertQuiet();
    fast.assertQuiet();
  }

  private MessageConsumer idleConsumer(Destination destination) throws JMSException {
    return client("jms.prefetchPolicy.all=2").consume(destination);
  }

  private List<String> sendNumbered(Destination destination, int count) throws JMSException {
    var client = client().nonPersistent();
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      ids.add(client.send(destination, "number " + i).getJMSMessageID());
    }
    return ids;
  }

  /** Sends until the broker refuses, and returns the producer that it refused. */
  private ProducerId fill(Destination destination) throws JMSException {
    idleConsumer(destination);
    var client = client().nonPersistent();
    var producerId = senderOf(client.send(destination, "the first"));
    assertThrows(
        ResourceAllocationException.class,
        () -> {
          for (int i = 0; i < 100; i++) {
            client.send(destination, "x".repeat(8_000));
          }
        });
    return producerId;
  }
}

package io.heraldmq.conformance.advisory;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.activemq.advisory.DestinationEvent;
import org.apache.activemq.advisory.DestinationSource;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.DestinationInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DestinationTest extends AdvisoryScenarios {
  private static final byte ADDED = 0;
  private static final byte REMOVED = 1;

  @Override
  protected void configure() {
    broker.inOwnJvm();
  }

  @ParameterizedTest
  @EnumSource
  void aDestinationIsAnnouncedOnceOnFirstUseAndAgainWhenDestroyed(Kind kind) throws Exception {
    var destination = kind.named(name);
    var watcher = watch(kind.name());
    var client = client();
    client.send(destination, "first use");
    client.send(destination, "second use");
    client.stock().destroyDestination(destination);

    assertEquals(ADDED, nextOperation(watcher, destination));
    assertEquals(REMOVED, nextOperation(watcher, destination));
  }

  @Test
  void aTemporaryQueueIsAnnouncedWhenCreatedAndDeleted() throws Exception {
    var watcher = watch("TempQueue");
    var client = client();
    var queue = client.session.createTemporaryQueue();

    var created = watcher.next(DestinationInfo.class);
    assertEquals(queue, created.getDestination());
    assertEquals(ADDED, created.getOperationType());
    assertEquals(client.stock().getConnectionInfo().getConnectionId(), created.getConnectionId());

    queue.delete();
    assertEquals(REMOVED, nextOperation(watcher, queue));
  }

  @Test
  void aTemporaryTopicIsReplayedAndIsAnnouncedAsRemovedWhenItsOwnerCrashes() throws Exception {
    var owner = client();
    var topic = owner.session.createTemporaryTopic();
    var watcher = watch("TempTopic");
    assertEquals(ADDED, nextOperation(watcher, topic));

    owner.crash();
    assertEquals(REMOVED, nextOperation(watcher, topic));
  }

  @Test
  void aLateSubscriberLearnsOfExistingQueuesOnly() throws Exception {
    var client = client();
    client.send(new ActiveMQQueue(name + ".kept"), "a");
    client.send(new ActiveMQQueue(name + ".destroyed"), "b");
    client.send(new ActiveMQTopic(name + ".topic"), "c");
    client.stock().destroyDestination(new ActiveMQQueue(name + ".destroyed"));

    assertEquals(ADDED, nextOperation(watch("Queue"), new ActiveMQQueue(name + ".kept")));
    assertEquals(
        List.of("queue://" + name + ".kept"),
        watch("Queue").rest(DestinationInfo.class).stream()
            .map(info -> info.getDestination().getQualifiedName())
            .filter(qualified -> qualified.contains(name + "."))
            .toList());
  }

  @Test
  void advisoryTopicsAreLeftOutOfTheListOfTopics() throws Exception {
    var watcher = watch("Topic");
    watch("Consumer.Topic." + name);
    client().consume(topic);

    String announced;
    do {
      announced = watcher.next(DestinationInfo.class).getDestination().getPhysicalName();
      assertFalse(announced.startsWith("ActiveMQ.Advisory."), announced);
    } while (!announced.equals(name));
    watcher.assertQuiet();
  }

  @Test
  void aQueueThatHoldsMessagesIsListedAfterARestart() throws Exception {
    client().send(queue, "stored");
    broker.kill();
    broker.start();

    assertEquals(ADDED, nextOperation(watch("Queue"), queue));
  }

  @Test
  @Tag("stock-client")
  void destinationSourceKeepsALiveListOfDestinations() throws Exception {
    var client = client();
    client.send(queue, "before the source starts");
    var events = new LinkedBlockingQueue<DestinationEvent>();
    var source = new DestinationSource(broker.connect());
    source.setDestinationListener(
        event -> {
          if (event.getDestination().getPhysicalName().equals(name)) {
            events.add(event);
          }
        });
    source.start();
    assertEquals(queue, events.poll(PATIENCE_MILLIS, MILLISECONDS).getDestination());
    assertTrue(source.getQueues().contains(queue));

    client.send(topic, "after the source starts");
    assertTrue(events.poll(PATIENCE_MILLIS, MILLISECONDS).isAddOperation());
    assertTrue(source.getTopics().contains(topic));

    client.stock().destroyDestination(queue);
    assertTrue(events.poll(PATIENCE_MILLIS, MILLISECONDS).isRemoveOperation());
    assertFalse(source.getQueues().contains(queue));
  }

  private static byte nextOperation(Watcher watcher, Destination destination) throws JMSException {
    var advisory = watcher.find(DestinationInfo.class, i -> i.getDestination().equals(destination));
    return Watcher.data(advisory, DestinationInfo.class).getOperationType();
  }
}

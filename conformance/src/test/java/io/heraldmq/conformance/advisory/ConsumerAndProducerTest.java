package io.heraldmq.conformance.advisory;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.LinkedBlockingQueue;
import org.apache.activemq.advisory.ConsumerEvent;
import org.apache.activemq.advisory.ConsumerEventSource;
import org.apache.activemq.advisory.ProducerEvent;
import org.apache.activemq.advisory.ProducerEventSource;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.RemoveInfo;
import org.apache.activemq.command.RemoveSubscriptionInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsumerAndProducerTest extends AdvisoryScenarios {
  @ParameterizedTest
  @EnumSource
  void consumersAreCountedUpAndDown(Kind kind) throws Exception {
    var destination = kind.named(name);
    var watcher = watch("Consumer", destination);
    var client = client();
    var first = client.consume(destination);
    assertEquals(1, watcher.next().getObjectProperty("consumerCount"));
    var second = client.consume(destination);

    var started = watcher.next();
    assertEquals(2, started.getObjectProperty("consumerCount"));
    assertEquals(idOf(second), Watcher.data(started, ConsumerInfo.class).getConsumerId());
    assertEquals(destination, Watcher.data(started, ConsumerInfo.class).getDestination());

    first.close();
    var stopped = watcher.next();
    assertEquals(1, stopped.getObjectProperty("consumerCount"));
    assertEquals(idOf(first), Watcher.data(stopped, RemoveInfo.class).getObjectId());

    client.session.close();
    assertEquals(0, watcher.next().getObjectProperty("consumerCount"));
  }

  @ParameterizedTest
  @EnumSource
  void producersAreCountedUpAndDown(Kind kind) throws Exception {
    var destination = kind.named(name);
    var watcher = watch("Producer", destination);
    var session = client().session;
    session.createProducer(destination);
    assertEquals(1, watcher.next().getObjectProperty("producerCount"));
    var second = session.createProducer(destination);
    var message = session.createMessage();
    second.send(message);
    var id = senderOf(message);

    var started = watcher.next();
    assertEquals(2, started.getObjectProperty("producerCount"));
    assertEquals(id, Watcher.data(started, ProducerInfo.class).getProducerId());
    assertEquals(destination, Watcher.data(started, ProducerInfo.class).getDestination());

    second.close();
    var stopped = watcher.next();
    assertEquals(1, stopped.getObjectProperty("producerCount"));
    assertEquals(id, Watcher.data(stopped, RemoveInfo.class).getObjectId());
  }

  @Test
  void aConsumerIsAnnouncedWithItsOptions() throws Exception {
    var watcher = watch("Consumer.Queue." + name);
    var options = "?consumer.prefetchSize=7&consumer.exclusive=true&consumer.priority=3";
    client().consume(new ActiveMQQueue(name + options), "region = 'east'");

    var info = watcher.next(ConsumerInfo.class);
    assertEquals("region = 'east'", info.getSelector());
    assertEquals(7, info.getPrefetchSize());
    assertEquals(3, info.getPriority());
    assertTrue(info.isExclusive());
    assertFalse(info.isBrowser());
  }

  @Test
  void aQueueBrowserIsAnnouncedAsABrowsingConsumer() throws Exception {
    var watcher = watch("Consumer.Queue." + name);
    client().session.createBrowser(queue).getEnumeration();

    assertTrue(watcher.next(ConsumerInfo.class).isBrowser());
  }

  @Test
  void aDurableSubscriptionIsAnnouncedWhenItStartsGoesOfflineAndIsRemoved() throws Exception {
    var watcher = watch("Consumer.Topic." + name);
    var session = client("jms.clientID=" + name).session;
    var subscriber = session.createDurableSubscriber(topic, "audit");
    assertEquals("audit", watcher.next(ConsumerInfo.class).getSubscriptionName());

    subscriber.close();
    assertEquals(idOf(subscriber), watcher.next(RemoveInfo.class).getObjectId());

    session.unsubscribe("audit");
    var removal = watcher.next(RemoveSubscriptionInfo.class);
    assertEquals("audit", removal.getSubscriptionName());
    assertEquals(name, removal.getClientId());
  }

  @Test
  void aProducerWithoutADestinationIsNotAnnounced() throws Exception {
    var watcher = watch("Producer.>");
    client().send(queue, "from an anonymous producer");

    watcher.assertQuiet();
  }

  @Test
  void subscribersToAdvisoryTopicsAreNotAnnounced() throws Exception {
    var watcher = watch("Consumer.Topic.>");
    watch("Connection");
    var ordinary = client().consume(topic);

    assertEquals(idOf(ordinary), watcher.next(ConsumerInfo.class).getConsumerId());
    watcher.assertQuiet();
  }

  @Test
  void aLateSubscriberLearnsOfCurrentConsumersOldestFirst() throws Exception {
    var client = client();
    var oldest = client.consume(queue);
    client.consume(queue).close();
    var newest = client.consume(queue);
    client.consume(new ActiveMQQueue(name + "-other"));

    var watcher = watch("Consumer", queue);
    assertEquals(idOf(oldest), watcher.next(ConsumerInfo.class).getConsumerId());
    var last = watcher.next();
    assertEquals(idOf(newest), Watcher.data(last, ConsumerInfo.class).getConsumerId());
    assertEquals(2, last.getIntProperty("consumerCount"));
    watcher.assertQuiet();
  }

  @Test
  void aLateSubscriberLearnsOfCurrentProducers() throws Exception {
    var session = client().session;
    session.createProducer(topic).close();
    var message = session.createMessage();
    session.createProducer(topic).send(message);

    var watcher = watch("Producer", topic);
    assertEquals(senderOf(message), watcher.next(ProducerInfo.class).getProducerId());
    watcher.assertQuiet();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Consumer.Queue.>", "Consumer.Queue.*.eu"})
  void aWildcardReplaysAndFollowsTheConsumersOfMatchingQueues(String pattern) throws Exception {
    var client = client();
    client.consume(new ActiveMQQueue(name + "-before.eu"));
    var watcher = watch(pattern);
    client.consume(new ActiveMQTopic(name + "-topic.eu"));
    client.consume(new ActiveMQQueue(name + "-after.eu"));

    var prefix = "topic://ActiveMQ.Advisory.Consumer.Queue." + name;
    assertEquals(prefix + "-before.eu", watcher.next().getJMSDestination().toString());
    assertEquals(prefix + "-after.eu", watcher.next().getJMSDestination().toString());
    watcher.assertQuiet();
  }

  @Test
  void aSelectorPicksOutTheMomentAQueueLosesItsLastConsumer() throws Exception {
    var watcher = watchWhere("Consumer.Queue." + name, "consumerCount = 0");
    var client = client();
    var first = client.consume(queue);
    var last = client.consume(queue);
    first.close();
    last.close();

    assertEquals(idOf(last), watcher.next(RemoveInfo.class).getObjectId());
    watcher.assertQuiet();
  }

  @Test
  void consumerEventSourceReportsStartsAndStops() throws Exception {
    var events = new LinkedBlockingQueue<ConsumerEvent>();
    var source = new ConsumerEventSource(broker.connect(), queue);
    source.setConsumerListener(events::add);
    source.start();
    var consumer = client().consume(queue);
    consumer.close();

    var started = events.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertTrue(started.isStarted());
    assertEquals(1, started.getConsumerCount());
    var stopped = events.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertFalse(stopped.isStarted());
    assertEquals(0, stopped.getConsumerCount());
    assertEquals(idOf(consumer), stopped.getConsumerId());
  }

  @Test
  @Tag("stock-client")
  void producerEventSourceReportsStartsAndStops() throws Exception {
    var events = new LinkedBlockingQueue<ProducerEvent>();
    var source = new ProducerEventSource(broker.connect(), topic);
    source.setProducerListener(events::add);
    source.start();
    client().session.createProducer(topic).close();

    var started = events.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertTrue(started.isStarted());
    assertEquals(1, started.getProducerCount());
    var stopped = events.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertFalse(stopped.isStarted());
    assertEquals(0, stopped.getProducerCount());
    assertEquals(started.getProducerId(), stopped.getProducerId());
  }
}

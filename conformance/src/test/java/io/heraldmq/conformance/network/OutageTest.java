package io.heraldmq.conformance.network;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A one-way bridge whose ends stop and start. */
class OutageTest extends NetworkScenarios {
  private final Broker near = near("near");
  private final Broker far = far("far");

  @BeforeAll
  void startBrokers() throws Exception {
    far.start();
    near.children(bridgeTo(far.url(), "", "")).start();
  }

  @Test
  void aFarDurableSubscriberGetsWhatWasPublishedWhileItsBrokerWasDown() throws Exception {
    subscribe("all").close();
    awaitDemand(near, topic, 1);
    far.disconnectAll();
    far.stop();
    send(at(near), topic, "entry 1");
    near.disconnectAll();
    near.stop();
    near.start();
    send(at(near), topic, "entry 2");
    far.start();

    expectOnly(subscribe("all"), "entry 1", "entry 2");
  }

  @Test
  @Tag("classic-fails")
  void aTopicCrossesUntilTheLastFarDurableSubscriptionEndsThoughThatIsOffline() throws Exception {
    subscribe("offline").close();
    awaitDemand(near, topic, 1);
    near.disconnectAll();
    near.stop();
    near.start();
    awaitDemand(near, topic, 1);
    far.disconnectAll();
    Session auditor = session(far.connect("jms.clientID=auditor"));
    auditor.createDurableSubscriber(topic, "brief").close();
    auditor.unsubscribe("brief");
    // News of consumers comes in order, so this waits for the news of that.
    consume(far, queue);
    awaitDemand(near, queue, 1);
    send(at(near), topic, "still wanted");
    try (var offline = auditor.createDurableSubscriber(topic, "offline")) {
      expect(offline, "still wanted");
    }

    var demand = watchDemand(near, topic);
    auditor.unsubscribe("offline");
    await(
        "the bridge unsubscribes",
        () -> "subscription.removed".equals(next(demand).getStringProperty("eventType")));
  }

  @Test
  void theBridgeIsAnnouncedToALateSubscriberAndWhenItStopsAndStarts() throws Exception {
    consume(far, queue);
    awaitDemand(near, queue, 1);
    var advisories = consume(near, BRIDGES);
    var current = next(advisories);
    assertTrue(current.getBooleanProperty("started"));
    assertEquals(false, current.getObjectProperty("createdByDuplex"));
    assertEquals("far", remoteNameIn(current));

    far.disconnectAll();
    far.stop();
    far.start();
    var stopped = next(advisories);
    assertFalse(stopped.getBooleanProperty("started"));
    assertEquals("far", remoteNameIn(stopped));
    awaitBridge(advisories, true);
  }

  private MessageConsumer subscribe(String subscription) throws Exception {
    return session(far.connect("jms.clientID=auditor"))
        .createDurableSubscriber(topic, subscription);
  }
}

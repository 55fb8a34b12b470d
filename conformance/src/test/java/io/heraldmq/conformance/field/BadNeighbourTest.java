package io.heraldmq.conformance.field;

import static io.heraldmq.conformance.harness.Traffic.expectNumbered;
import static io.heraldmq.conformance.harness.Traffic.sendNumbered;
import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;

import io.heraldmq.conformance.harness.DataFolder;
import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One neglected subscriber or queue costs the others nothing. */
@Tag("classic-fails")
class BadNeighbourTest extends OwnBrokerScenarios {
  @Test
  void aFrozenSubscriberDoesNotStopTheTopic() throws Exception {
    broker.inOwnJvm("-Xmx64m").start();
    try (var relay = new Relay(broker.port())) {
      session(connectTo(relay.url())).createConsumer(topic);
      relay.freeze();
      var healthy = session().createConsumer(topic);
      var session = session("jms.sendTimeout=15000");
      var publisher = session.createProducer(topic);
      publisher.setDeliveryMode(NON_PERSISTENT);

      // Twice the broker's heap.
      for (int i = 0; i < 1_024; i++) {
        sendNumbered(session, publisher, i, i + 1, 128 << 10);
        expectNumbered(healthy, i, i + 1, 128 << 10);
      }
    }
  }

  @Test
  void aConsumerThatNeverAcknowledgesDoesNotExhaustTheHeap() throws Exception {
    broker.inOwnJvm("-Xmx32m").start();
    var session = session("jms.useAsyncSend=true");
    send(session, queue, numbers(0, 150_000));
    session.createConsumer(topic).close();

    try (var connection = broker.connect()) {
      var forgetful = session(connection, CLIENT_ACKNOWLEDGE).createConsumer(queue);
      expect(forgetful, "0");
      while (forgetful.receive(2 * QUIET_MILLIS) != null) {
        // It reads for as long as the broker lets it.
      }
      var other = new ActiveMQQueue("other");
      send(other, "served");
      expect(session.createConsumer(other), "served");
    }

    expect(session.createConsumer(queue), "0");
  }

  @Test
  void aFewParkedMessagesDoNotPinTheDisk() throws Exception {
    broker.inOwnJvm().start();
    var parked = new ActiveMQQueue("parked");
    var session = session();
    var producer = session.createProducer(queue);
    var worker = session().createConsumer(queue);
    // 200 MB in all.
    for (String straggler : numbers(0, 20)) {
      send(session, parked, straggler);
      sendNumbered(session, producer, 0, 20, 512 << 10);
      expectNumbered(worker, 0, 20, 512 << 10);
    }

    await("most of the disk is given back", () -> DataFolder.bytes(broker) < 100 << 20);

    broker.kill();
    broker.start();
    expectOnly(session().createConsumer(parked), numbers(0, 20));
  }

  @Test
  void subscribersThatAcknowledgeLazilyDoNotStallEachOther() throws Exception {
    broker.inOwnJvm("-Xmx32m").start();
    // Each acknowledges only after half of its prefetch of 32,767.
    List<MessageConsumer> subscribers = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      subscribers.add(session(Session.DUPS_OK_ACKNOWLEDGE).createConsumer(topic));
    }

    send(topic, numbers(0, 14_000));

    for (MessageConsumer subscriber : subscribers) {
      expect(subscriber, numbers(0, 14_000));
    }
  }
}

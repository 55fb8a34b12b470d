package io.heraldmq.conformance.field;

import static io.heraldmq.conformance.harness.Traffic.inBackground;
import static io.heraldmq.conformance.harness.Traffic.outcomeOf;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.DataFolder;
import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import io.heraldmq.conformance.harness.Relay;
import org.apache.activemq.ActiveMQMessageConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** After a restart, consumers get the truth: no duplicate, no altered body, no lost warning. */
class RestartTest extends OwnBrokerScenarios {
  @Test
  @Tag("classic-fails")
  void aMessageSeenBeforeTheRestartIsMarkedRedelivered() throws Exception {
    broker.start();
    send(queue, "pay once");
    expect(session(CLIENT_ACKNOWLEDGE).createConsumer(queue), "pay once");
    broker.disconnectAll();

    broker.stop();
    broker.start();

    assertTrue(expect(session().createConsumer(queue), "pay once").getJMSRedelivered());
  }

  @Test
  void restartsDoNotDeadLetterAMessageThatWasOnlyPrefetched() throws Exception {
    broker.start();
    send(queue, "unread");
    // The client gives up on a message that comes with more than six redeliveries.
    for (int restart = 0; restart < 7; restart++) {
      var idle = (ActiveMQMessageConsumer) session().createConsumer(queue);
      await("the message is prefetched", () -> idle.getMessageSize() == 1);
      broker.stop();
      broker.start();
    }

    expect(session(SESSION_TRANSACTED).createConsumer(queue), "unread");
  }

  @Test
  void aSendRepeatedByFailoverAfterACrashArrivesOnce() throws Exception {
    broker.inOwnJvm().start();
    try (var relay = new Relay(broker.port());
        var connection =
            connectTo(
                "failover:(%s)?maxReconnectDelay=250&maxReconnectAttempts=400"
                    .formatted(relay.url()))) {
      var session = session(connection);
      var producer = session.createProducer(queue);
      relay.loseReplies();
      var unconfirmed =
          inBackground(
              () -> {
                producer.send(text(session, "first"));
                return null;
              });
      try (var worker = broker.connect()) {
        expect(session(worker).createConsumer(queue), "first");
      }
      // A confirmed write after the acknowledgement, so that the crash cannot undo the latter.
      send(queue, "second");

      broker.kill();
      broker.start();
      outcomeOf(unconfirmed);
      producer.send(text(session, "third"));
    }

    expectOnly(session().createConsumer(queue), "second", "third");
  }

  @Test
  @Tag("classic-fails")
  void aByteDamagedOnDiskCostsOneMessageAndIsNeverDelivered() throws Exception {
    broker.start();
    send(queue, "100 to payee A", "200 to payee B", "300 to payee C");
    broker.stop();

    DataFolder.replace(broker, "200 to payee B", "900 to payee B");
    broker.start();

    expectOnly(session().createConsumer(queue), "100 to payee A", "300 to payee C");
  }
}

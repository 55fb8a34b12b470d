package io.heraldmq.conformance.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.heraldmq.client.HeraldConnection;
import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.transport.DefaultTransportListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failover: client whose network breaks while the broker keeps running. */
class FailoverTest extends CoreScenarios {
  private Semaphore reconnections;
  private Relay relay;

  @BeforeEach
  void openRelay() throws Exception {
    reconnections = new Semaphore(0);
    relay = new Relay(broker.port());
  }

  @AfterEach
  void closeRelay() throws Exception {
    broker.disconnectAll();
    relay.close();
  }

  @Test
  void consumersProducersAndTemporaryQueuesWorkAgainAfterAReconnection() throws Exception {
    var session = session(failover());
    var consumer = session.createConsumer(queue);
    var subscriber = session.createConsumer(topic);
    var temporary = session.createTemporaryQueue();
    var replies = session.createConsumer(temporary);
    var producer = session.createProducer(topic);

    relay.cut();
    awaitReconnection();
    producer.send(text(session, "published"));
    send(queue, numbers(0, 5));
    send(session("jms.watchTopicAdvisories=false"), temporary, "reply");

    expectOnly(subscriber, "published");
    expectOnly(consumer, numbers(0, 5));
    expectOnly(replies, "reply");
  }

  @Test
  void aReconnectingClientReplacesItsOwnHalfOpenConnection() throws Exception {
    var subscriber = session(failover()).createDurableSubscriber(topic, "news");

    relay.cutClientSide();
    awaitReconnection();
    send(topic, "after");
    expectOnly(subscriber, "after");
  }

  @Test
  void aSendRepeatedBecauseItsReceiptWasLostIsStoredOnce() throws Exception {
    var session = session(failover());
    var producer = session.createProducer(queue);
    producer.send(text(session, "first"));
    relay.loseReplies();
    var sending =
        new FutureTask<Void>(
            () -> {
              producer.send(text(session, "repeated"));
              return null;
            });
    new Thread(sending).start();
    var observer = session();
    await("the broker has the message", () -> browse(observer, queue, null).size() == 2);

    relay.cut();
    sending.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    producer.send(text(session, "last"));
    assertEquals(List.of("first", "repeated", "last"), browse(observer, queue, null));
    expectOnly(observer.createConsumer(queue), "first", "repeated", "last");
  }

  @Test
  void anOpenTransactionOfSendsIsReplayedAndCommitsOnce() throws Exception {
    var session = session(failover(), Session.SESSION_TRANSACTED);
    var producer = session.createProducer(queue);
    producer.send(text(session, "before"));

    relay.cut();
    awaitReconnection();
    producer.send(text(session, "after"));
    session.commit();
    expectOnly(session().createConsumer(queue), "before", "after");
  }

  @Test
  void anOpenTransactionOfReceivesRollsBackAndTheMessageComesAgain() throws Exception {
    send(queue, "job");
    try (var connection = failover()) {
      var session = session(connection, Session.SESSION_TRANSACTED);
      var consumer = session.createConsumer(queue);
      expect(consumer, "job");

      relay.cut();
      awaitReconnection();
      assertThrows(TransactionRolledBackException.class, session::commit);
      expect(consumer, "job");
      session.commit();
    }

    expectNothing(session().createConsumer(queue));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  @Tag("classic-fails")
  void aMessageWhoseAcknowledgementWasLostIsNeitherRepeatedNorDeadLettered(int laterMessages)
      throws Exception {
    send(queue, "processed");
    try (var connection = failover()) {
      var consumer = session(connection).createConsumer(queue);
      relay.loseRequests();
      expect(consumer, "processed");

      relay.cut();
      awaitReconnection();
      send(queue, numbers(0, laterMessages));

      expectOnly(consumer, numbers(0, laterMessages));
    }

    assertEquals(List.of(), browse(session(), queue, null));
    expectNothing(deadLetters());
  }

  private Connection failover() throws JMSException {
    var connection =
        connectTo(
            "failover:(%s)?maxReconnectAttempts=20&maxReconnectDelay=500&jms.clientID=%s&%s"
                .formatted(relay.url(), name, REDELIVER_AT_ONCE));
    if (connection instanceof HeraldConnection herald) {
      herald.setOutageListener(
          new HeraldConnection.OutageListener() {
            @Override
            public void onResumed() {
              reconnections.release();
            }
          });
      return connection;
    }
    ((ActiveMQConnection) connection)
        .addTransportListener(
            new DefaultTransportListener() {
              private volatile boolean interrupted;

              @Override
              public void transportInterupted() {
                interrupted = true;
              }

              @Override
              public void transportResumed() {
                if (interrupted) {
                  reconnections.release();
                }
              }
            });
    return connection;
  }

  private void awaitReconnection() {
    await("the client has reconnected", reconnections::tryAcquire);
  }
}

package io.heraldmq.conformance.core;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.client.HeraldMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;

class DeadLetterTest extends CoreScenarios {
  private static final String TWO_TRIES =
      REDELIVER_AT_ONCE + "&jms.redeliveryPolicy.maximumRedeliveries=1";

  @Test
  void aMessageRolledBackSevenTimesMovesToTheDeadLetterQueueWithItsOrigin() throws Exception {
    send(queue, "poison", "healthy");
    var session = session(REDELIVER_AT_ONCE, SESSION_TRANSACTED);
    var consumer = session.createConsumer(queue);
    String id = null;
    for (int delivery = 1; delivery <= 7; delivery++) {
      id = expectDelivery(consumer, "poison", delivery).getJMSMessageID();
      session.rollback();
    }
    expectDelivery(consumer, "healthy", 1);

    var dead = expectDelivery(deadLetters(), "poison", 1);
    assertEquals(id, dead.getJMSMessageID());
    assertDestination(new ActiveMQQueue("ActiveMQ.DLQ"), dead.getJMSDestination());
    assertDestination(queue, origin(dead));
    assertCause("exceeds redelivery policy limit", dead);
  }

  @Test
  void theFailureCauseQuotesWhatTheListenerThrew() throws Exception {
    var calls = new AtomicInteger();
    session(TWO_TRIES)
        .createConsumer(queue)
        .setMessageListener(
            message -> {
              calls.incrementAndGet();
              throw new IllegalArgumentException("no such customer");
            });
    send(queue, "poison");

    assertCause("no such customer", expect(deadLetters(), "poison"));
    assertEquals(2, calls.get());
  }

  @Test
  void everyMessageOfAPoisonedTransactionIsDeadLettered() throws Exception {
    send(queue, "a", "b", "c", "spared");
    try (var connection = broker.connect(TWO_TRIES)) {
      var session = session(connection, SESSION_TRANSACTED);
      var consumer = session.createConsumer(queue);
      for (int i = 0; i < 2; i++) {
        expect(consumer, "a", "b", "c");
        session.rollback();
      }
    }

    expectOnly(deadLetters(), "a", "b", "c");
    expectOnly(session().createConsumer(queue), "spared");
  }

  @Test
  void aNonPersistentPoisonMessageIsDropped() throws Exception {
    try (var connection = broker.connect(TWO_TRIES)) {
      var session = session(connection, SESSION_TRANSACTED);
      var consumer = session.createConsumer(queue);
      sendExpiring(queue, "light", NON_PERSISTENT, 0);
      for (int i = 0; i < 2; i++) {
        expect(consumer, "light");
        session.rollback();
      }
    }

    expectNothing(deadLetters());
    expectNothing(session().createConsumer(queue));
  }

  @Test
  void aDurableSubscribersPoisonMessageIsDeadLetteredAndOthersStillGetIt() throws Exception {
    var session = session(TWO_TRIES + "&jms.clientID=" + name, SESSION_TRANSACTED);
    var failing = session.createDurableSubscriber(topic, "failing");
    var healthy = session("jms.clientID=other-" + name).createDurableSubscriber(topic, "healthy");
    send(topic, "poison");
    for (int i = 0; i < 2; i++) {
      expect(failing, "poison");
      session.rollback();
    }

    assertDestination(topic, origin(expect(deadLetters(), "poison")));
    expectDelivery(healthy, "poison", 1);
  }

  @Test
  void theBrokerWithholdsExpiredMessagesAndDeadLettersThePersistentOnes() throws Exception {
    long expiration = sendExpiring(queue, "stale", PERSISTENT, 300).getJMSExpiration();
    var light = sendExpiring(queue, "stale and light", NON_PERSISTENT, 300);
    sendExpiring(queue, "fresh", PERSISTENT, 600_000);
    awaitClockPast(light.getJMSExpiration());

    expectOnly(session("jms.consumerExpiryCheckEnabled=false").createConsumer(queue), "fresh");
    var deadLetters = deadLetters();
    var dead = expect(deadLetters, "stale");
    assertEquals(0, dead.getJMSExpiration());
    assertEquals(expiration, dead.getLongProperty("originalExpiration"));
    assertDestination(queue, origin(dead));
    assertCause("Message Expired", dead);
    expectNothing(deadLetters);
  }

  @Test
  void aMessageExpiresOnAQueueThatNobodyReads() throws Exception {
    sendExpiring(new ActiveMQQueue("swept." + name), "forgotten", PERSISTENT, 1000);
    expectOnly(deadLetters(), "forgotten");
  }

  @Test
  void aMessageThatExpiresInThePrefetchBufferIsDeadLetteredAndFreesItsSlot() throws Exception {
    var consumer = session("jms.prefetchPolicy.all=1").createConsumer(queue);
    long expiration = sendExpiring(queue, "stale", PERSISTENT, 2000).getJMSExpiration();
    awaitBuffered(consumer, 1);
    send(queue, "fresh");
    awaitClockPast(expiration);

    expect(consumer, "fresh");
    expectOnly(deadLetters(), "stale");
  }

  private Message sendExpiring(Destination destination, String text, int mode, long timeToLive)
      throws JMSException {
    var session = session("jms.alwaysSyncSend=true");
    var message = text(session, text);
    session.createProducer(destination).send(message, mode, 4, timeToLive);
    return message;
  }

  private static Destination origin(Message dead) {
    return dead instanceof HeraldMessage herald
        ? herald.getOriginalDestination()
        : ((ActiveMQMessage) dead).getOriginalDestination();
  }

  private static void assertCause(String part, Message dead) throws JMSException {
    String cause = dead.getStringProperty("dlqDeliveryFailureCause");
    assertTrue(cause != null && cause.contains(part), "The cause is " + cause);
  }
}

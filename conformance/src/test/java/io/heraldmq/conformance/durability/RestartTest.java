package io.heraldmq.conformance.durability;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.apache.activemq.ActiveMQSession.INDIVIDUAL_ACKNOWLEDGE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationException;
import java.nio.file.Files;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RestartTest extends DurabilityScenarios {
  private static final String CONFIRMED_ACKS = "jms.sendAcksAsync=false";

  /** Herald's words, or Classic's. */
  private static final Pattern STANDING_BY =
      Pattern.compile("(?i)standing by|is locked by another");

  @Test
  void committedMessagesSurviveAKillInOrder() throws Exception {
    var session = session(SESSION_TRANSACTED);
    send(session, queue, numbers(0, 5));
    session.commit();
    send(session, queue, "never committed");

    killAndRestart();
    expectOnly(session().createConsumer(queue), numbers(0, 5));
  }

  @Test
  void aPersistentMessageSurvivesAKillWholeAndANonPersistentOneDoesNot() throws Exception {
    byte[] body = new byte[3 << 20];
    new Random(1).nextBytes(body);
    var session = session("jms.alwaysSyncSend=true", AUTO_ACKNOWLEDGE);
    var producer = session.createProducer(queue);
    var sent = session.createBytesMessage();
    sent.writeBytes(body);
    sent.setJMSCorrelationID("order-17");
    sent.setJMSReplyTo(topic);
    sent.setLongProperty("amount", 1250);
    producer.send(session.createTextMessage("light"), DeliveryMode.NON_PERSISTENT, 4, 0);
    producer.send(sent, DeliveryMode.PERSISTENT, 8, 3_600_000);

    killAndRestart();
    var consumer = session().createConsumer(queue);
    var received = (BytesMessage) next(consumer);
    byte[] copy = new byte[(int) received.getBodyLength()];
    received.readBytes(copy);
    assertArrayEquals(body, copy);
    assertEquals(sent.getJMSMessageID(), received.getJMSMessageID());
    assertEquals(sent.getJMSTimestamp(), received.getJMSTimestamp());
    assertEquals(sent.getJMSExpiration(), received.getJMSExpiration());
    assertEquals(8, received.getJMSPriority());
    assertEquals("order-17", received.getJMSCorrelationID());
    assertDestination(topic, received.getJMSReplyTo());
    assertEquals(1250L, received.getObjectProperty("amount"));
    expectNothing(consumer);
  }

  @Test
  void confirmedAcknowledgementsSurviveAKillEvenOutOfOrder() throws Exception {
    send(session(), queue, "a", "b", "c", "d", "e");
    var consumer = session(CONFIRMED_ACKS, INDIVIDUAL_ACKNOWLEDGE).createConsumer(queue);
    expect(consumer, "a", "b").acknowledge();
    expect(consumer, "c", "d").acknowledge();

    killAndRestart();
    send(session(), queue, "f");
    expectOnly(session().createConsumer(queue), "a", "c", "e", "f");
  }

  @Test
  void automaticAcknowledgementsSurviveAnOrderlyStop() throws Exception {
    send(session(), queue, "a", "b", "c");
    expect(session().createConsumer(queue), "a", "b");
    broker.disconnectAll();

    broker.stop();
    broker.start();
    expectOnly(session().createConsumer(queue), "c");
  }

  @Test
  void aKillKeepsCommittedWorkAndUndoesUncommittedWork() throws Exception {
    var output = new ActiveMQQueue(name + ".out");
    send(session(), queue, "job 1", "job 2");
    var worker = session("jms.alwaysSyncSend=true", SESSION_TRANSACTED);
    var jobs = worker.createConsumer(queue);
    expect(jobs, "job 1");
    send(worker, output, "result 1");
    worker.commit();
    expect(jobs, "job 2");
    send(worker, output, "result 2");

    killAndRestart();
    expectOnly(session().createConsumer(queue), "job 2");
    expectOnly(session().createConsumer(output), "result 1");
  }

  @Test
  void durableSubscriptionsKeepTheirPlaceAndSelectorAndRemovedOnesStayRemoved() throws Exception {
    String identity = "jms.clientID=reader&" + CONFIRMED_ACKS;
    String selector = "JMSPriority < 4";
    var before = session(identity, CLIENT_ACKNOWLEDGE);
    before.createDurableSubscriber(topic, "minor", selector, false).close();
    before.createDurableSubscriber(topic, "removed").close();
    var all = before.createDurableSubscriber(topic, "all");
    send(session(), topic, "a", "b");
    before.unsubscribe("removed");
    expect(all, "a").acknowledge();

    killAndRestart();
    var publisher = session();
    send(publisher, topic, "c");
    publisher
        .createProducer(topic)
        .send(publisher.createTextMessage("trivia"), DeliveryMode.PERSISTENT, 1, 0);
    var after = session(identity, AUTO_ACKNOWLEDGE);
    expectOnly(after.createDurableSubscriber(topic, "all"), "b", "c", "trivia");
    expectOnly(after.createDurableSubscriber(topic, "minor", selector, false), "trivia");
    assertThrows(InvalidDestinationException.class, () -> after.unsubscribe("removed"));
  }

  @Test
  void withPersistJmsRedeliveredADeliveredMessageIsFlaggedAfterAKill() throws Exception {
    var flagged = new ActiveMQQueue("flagged." + name);
    send(session(), flagged, "delivered", "waiting");
    var puller = session("jms.prefetchPolicy.all=0", CLIENT_ACKNOWLEDGE).createConsumer(flagged);
    assertFalse(expect(puller, "delivered").getJMSRedelivered());

    killAndRestart();
    var consumer = session().createConsumer(flagged);
    assertTrue(expect(consumer, "delivered").getJMSRedelivered());
    assertFalse(expect(consumer, "waiting").getJMSRedelivered());
  }

  @Test
  void aSecondBrokerOnTheSameDataServesOnlyOnceTheFirstIsDead() throws Exception {
    send(session(), queue, "before");

    try (var standby = new Broker().inOwnJvm()) {
      Files.createSymbolicLink(standby.data(), broker.data());
      standby.launch();
      await("the second broker stands by", () -> STANDING_BY.matcher(standby.log()).find());
      assertFalse(standby.isListening(), "Two brokers serve one data folder");
      send(session(), queue, "meanwhile");

      broker.kill();
      await("the second broker takes over", standby::isListening);
      var session = standby.connect().createSession(false, AUTO_ACKNOWLEDGE);
      expectOnly(session.createConsumer(queue), "before", "meanwhile");
    }
  }

  @Test
  @Tag("classic-fails")
  void aDeliveredMessageIsFlaggedAfterAKillWithoutAnySetting() throws Exception {
    var unread = new ActiveMQQueue(name + ".unread");
    send(unread, "waiting");
    var consumer = session(CLIENT_ACKNOWLEDGE).createConsumer(queue);
    send(queue, "delivered");
    assertFalse(expect(consumer, "delivered").getJMSRedelivered());

    killAndRestart();

    assertTrue(expect(session().createConsumer(queue), "delivered").getJMSRedelivered());
    assertFalse(expect(session().createConsumer(unread), "waiting").getJMSRedelivered());
  }
}

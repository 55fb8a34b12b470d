package io.heraldmq.conformance.advisory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The property names that begin with "orignal" are misspelt on the wire, and must stay so. */
class MessageTest extends AdvisoryScenarios {
  private static final String NO_REDELIVERY = "jms.redeliveryPolicy.maximumRedeliveries=0";

  @Override
  protected void configure() {
    broker.children(
        policies(
            """
            <policyEntry queue="traced.>" advisoryForDelivery="true" advisoryForDispatched="true"
              advisoryForConsumed="true"/>
            <policyEntry topic="traced.>" advisoryForDelivery="true" advisoryForDispatched="true"
              advisoryForConsumed="true"/>
            <policyEntry queue="bodies.>" advisoryForDelivery="true" advisoryForConsumed="true"
              includeBodyForAdvisory="true"/>
            <policyEntry queue="lonely.>" sendAdvisoryIfNoConsumers="true"/>
            <policyEntry topic="lonely.>" sendAdvisoryIfNoConsumers="true"/>
            <policyEntry queue="swept.>" expireMessagesPeriod="200"/>
            <policyEntry topic="swept.>" expireMessagesPeriod="200"/>
            """));
  }

  @ParameterizedTest
  @EnumSource
  void messageDeliveredMeansThatTheBrokerHasTakenTheMessage(Kind kind) throws Exception {
    var destination = kind.named("traced." + name);
    var watcher = watch("MessageDelivered", destination);
    var sent = client().send(destination, "nobody is consuming");

    var advisory = watcher.next();
    assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
    assertEquals(destination.getQualifiedName(), advisory.getStringProperty("orignalDestination"));
    watcher.assertQuiet();
  }

  @ParameterizedTest
  @EnumSource
  void messageDispatchedNamesTheConsumer(Kind kind) throws Exception {
    var destination = kind.named("traced." + name);
    var watcher = watch("MessageDispatched", destination);
    var consumer = client().consume(destination);
    var sent = client().send(destination, "on its way");

    var advisory = watcher.next();
    assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
    assertEquals(idOf(consumer).toString(), advisory.getStringProperty("consumerId"));
  }

  @ParameterizedTest
  @EnumSource
  void messageConsumedFollowsTheAcknowledgement(Kind kind) throws Exception {
    var destination = kind.named("traced." + name);
    var watcher = watch("MessageConsumed", destination);
    var client = client("jms.clientID=" + name, Session.CLIENT_ACKNOWLEDGE);
    var consumer =
        destination instanceof ActiveMQTopic topic
            ? client.session.createDurableSubscriber(topic, "audit")
            : client.consume(destination);
    var sent = client.send(destination, "to be acknowledged");
    var received = next(consumer);
    watcher.assertQuiet();

    received.acknowledge();
    var advisory = watcher.next();
    assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
    assertEquals(destination.getQualifiedName(), advisory.getStringProperty("orignalDestination"));
  }

  @Test
  void aTransactedSendIsAnnouncedOnlyIfItCommits() throws Exception {
    var queue = new ActiveMQQueue("traced." + name);
    var watcher = watch("MessageDelivered", queue);
    var client = client("jms.clientID=" + name, Session.SESSION_TRANSACTED);
    client.send(queue, "rolled back");
    client.session.rollback();
    var committed = client.send(queue, "committed");
    watcher.assertQuiet();

    client.session.commit();
    assertEquals(committed.getJMSMessageID(), watcher.next().getStringProperty("orignalMessageId"));
  }

  @Test
  void anAdvisoryCarriesTheMessageWithItsPropertiesButWithoutItsBody() throws Exception {
    var queue = new ActiveMQQueue("traced." + name);
    var watcher = watch("MessageDelivered", queue);
    var sent = client().send(queue, "confidential", "order", 42);

    var copy = watcher.next(ActiveMQTextMessage.class);
    assertEquals(sent.getJMSMessageID(), copy.getJMSMessageID());
    assertDestination(queue, copy.getJMSDestination());
    assertEquals(42, copy.getObjectProperty("order"));
    assertNull(copy.getText());
    assertEquals("confidential", ((TextMessage) next(client().consume(queue))).getText());
  }

  @Test
  void includeBodyForAdvisoryKeepsTheBody() throws Exception {
    var queue = new ActiveMQQueue("bodies." + name);
    var delivered = watch("MessageDelivered", queue);
    var consumed = watch("MessageConsumed", queue);
    client().send(queue, "for all to see");
    next(client().consume(queue));

    assertEquals("for all to see", delivered.next(ActiveMQTextMessage.class).getText());
    assertEquals("for all to see", consumed.next(ActiveMQTextMessage.class).getText());
  }

  @ParameterizedTest
  @EnumSource
  void advisoriesAboutOrdinaryMessagesAreOffUntilAPolicyAsks(Kind kind) throws Exception {
    var destination = kind.named(name);
    var watcher = watch("*." + kind + "." + name);
    var client = client().nonPersistent();
    client.send(destination, "with no consumer");
    watcher.assertQuiet();

    var consumer = client.consume(destination);
    assertEquals(1, watcher.next().getIntProperty("consumerCount"));
    client.send(destination, "with a consumer");
    next(consumer);
    watcher.assertQuiet();
  }

  @Test
  void messageAdvisoriesAreNotReplayed() throws Exception {
    var queue = new ActiveMQQueue("traced." + name);
    var early = watch("MessageDelivered", queue);
    client().send(queue, "in the past");
    early.next();

    watch("MessageDelivered", queue).assertQuiet();
  }

  @ParameterizedTest
  @EnumSource
  void noConsumerRepublishesANonPersistentMessageThatNobodyAwaits(Kind kind) throws Exception {
    var destination = kind.named("lonely." + name);
    var watcher = watch("NoConsumer", destination);
    var client = client().nonPersistent();
    client.send(destination, "anyone there?", "order", 42);

    var advisory = (TextMessage) watcher.next();
    assertEquals("anyone there?", advisory.getText());
    assertEquals(42, advisory.getObjectProperty("order"));

    client.consume(destination);
    client.send(destination, "now there is");
    watcher.assertQuiet();
  }

  @Test
  void aMessageThatExpiresOnAQueueIsAnnounced() throws Exception {
    var queue = new ActiveMQQueue("swept." + name);
    var watcher = watch("Expired", queue);
    client().send(queue, "lasting");
    var sent = client().timeToLive(500).send(queue, "fleeting");

    var advisory = watcher.next();
    assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
    var copy = Watcher.data(advisory, ActiveMQTextMessage.class);
    assertEquals(sent.getJMSExpiration(), copy.getJMSExpiration());
    watcher.assertQuiet();
  }

  @Test
  void aMessageThatExpiresWaitingForADurableSubscriberIsAnnounced() throws Exception {
    var topic = new ActiveMQTopic("swept." + name);
    var watcher = watch("Expired", topic);
    var client = client("jms.clientID=" + name);
    client.session.createDurableSubscriber(topic, "away").close();
    var sent = client.timeToLive(500).send(topic, "fleeting");

    assertEquals(sent.getJMSMessageID(), watcher.next().getStringProperty("orignalMessageId"));
  }

  @Test
  void aPoisonedQueueMessageIsAnnouncedAsDeadLetteredWithoutAnyPolicy() throws Exception {
    var watcher = watch("MessageDLQd", queue);
    var sent = client().send(queue, "poison");
    var worker = client(NO_REDELIVERY, Session.SESSION_TRANSACTED);
    next(worker.consume(queue));
    worker.session.rollback();

    var copy = watcher.next(ActiveMQTextMessage.class);
    assertEquals(sent.getJMSMessageID(), copy.getJMSMessageID());
    assertNull(copy.getText());
  }

  @Test
  void aPoisonedMessageOfADurableSubscriptionIsAnnouncedAsDeadLettered() throws Exception {
    var watcher = watch("MessageDLQd", topic);
    var worker = client(NO_REDELIVERY + "&jms.clientID=" + name, Session.SESSION_TRANSACTED);
    var subscriber = worker.session.createDurableSubscriber(topic, "audit");
    var sent = client().send(topic, "poison");
    next(subscriber);
    worker.session.rollback();

    assertEquals(sent.getJMSMessageID(), watcher.next(ActiveMQTextMessage.class).getJMSMessageID());
  }
}

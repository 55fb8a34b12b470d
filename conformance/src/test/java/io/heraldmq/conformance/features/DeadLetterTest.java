package io.heraldmq.conformance.features;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import org.apache.activemq.command.ActiveMQMessage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DeadLetterTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.children(
        policies(
            """
            <policyEntry queue="own.>" expireMessagesPeriod="200">
              <deadLetterStrategy>
                <individualDeadLetterStrategy queuePrefix="DLQ." useQueueForQueueMessages="true"
                  processExpired="true" processNonPersistent="true"/>
              </deadLetterStrategy>
            </policyEntry>
            <policyEntry queue="fussy.>" expireMessagesPeriod="200">
              <deadLetterStrategy>
                <individualDeadLetterStrategy processExpired="false" processNonPersistent="false"/>
              </deadLetterStrategy>
            </policyEntry>
            <policyEntry queue="pooled.>">
              <deadLetterStrategy>
                <sharedDeadLetterStrategy expiration="3600000">
                  <deadLetterQueue><queue physicalName="graveyard"/></deadLetterQueue>
                </sharedDeadLetterStrategy>
              </deadLetterStrategy>
            </policyEntry>
            <policyEntry topic="own.>">
              <deadLetterStrategy>
                <individualDeadLetterStrategy destinationPerDurableSubscriber="true"/>
              </deadLetterStrategy>
            </policyEntry>
            <policyEntry queue="dropped.>">
              <deadLetterStrategy><discarding/></deadLetterStrategy>
            </policyEntry>
            """));
  }

  @Test
  void poisonGoesToTheSharedQueueWithItsOriginAndCause() throws Exception {
    var sent = client().send(queue, "poison", "scenario", name);
    reject(queue);

    var dead = (ActiveMQMessage) next(sharedDeadLetters());
    assertEquals(sent.getJMSMessageID(), dead.getJMSMessageID());
    assertEquals("poison", textOf(dead));
    assertEquals(queue, dead.getOriginalDestination());
    assertNotNull(dead.getStringProperty("dlqDeliveryFailureCause"));
    expectNothing(client().consume(queue));
  }

  @Test
  void anIndividualStrategyGivesEachQueueItsOwnDeadLetterQueue() throws Exception {
    client().send(queue("own." + name), "poison", "scenario", name);
    reject(queue("own." + name));

    expectOnly(client().consume(queue("DLQ.own." + name)), "poison");
    expectNothing(sharedDeadLetters());
  }

  @Test
  void nonPersistentPoisonBecomesAPersistentDeadLetter() throws Exception {
    client().nonPersistent().send(queue("own." + name), "poison");
    reject(queue("own." + name));

    var dead = next(client().consume(queue("DLQ.own." + name)));
    assertEquals(DeliveryMode.PERSISTENT, dead.getJMSDeliveryMode());
    assertEquals("NON_PERSISTENT", dead.getStringProperty("originalDeliveryMode"));
  }

  @Test
  void anExpiredMessageBecomesADeadLetterThatNoLongerExpires() throws Exception {
    var sent = client().timeToLive(500).send(queue("own." + name), "too late");

    var dead = next(client().consume(queue("DLQ.own." + name)));
    assertEquals(0, dead.getJMSExpiration());
    assertEquals(sent.getJMSExpiration(), dead.getLongProperty("originalExpiration"));
  }

  @Test
  void aStrategyCanLeaveOutExpiredAndNonPersistentMessages() throws Exception {
    var fussy = queue("fussy." + name);
    awaitClockPast(client().timeToLive(200).send(fussy, "expired").getJMSExpiration());
    client().nonPersistent().send(fussy, "non-persistent poison");
    reject(fussy);
    client().send(fussy, "persistent poison");
    reject(fussy);

    expectOnly(client().consume(queue("ActiveMQ.DLQ.Queue.fussy." + name)), "persistent poison");
  }

  @Test
  void aSharedStrategyCanNameItsQueueAndGiveDeadLettersALifetime() throws Exception {
    var sent = client().send(queue("pooled." + name), "poison");
    reject(queue("pooled." + name));

    long lifetime =
        next(client().consume(queue("graveyard"))).getJMSExpiration() - sent.getJMSTimestamp();
    assertTrue(3_600_000 <= lifetime && lifetime < 3_660_000, "lives for " + lifetime);
  }

  @Test
  void aDiscardingStrategyDropsPoison() throws Exception {
    client().send(queue("dropped." + name), "poison", "scenario", name);
    reject(queue("dropped." + name));

    expectNothing(client().consume(queue("dropped." + name)));
    expectNothing(sharedDeadLetters());
  }

  @Test
  void eachDurableSubscriberCanHaveItsOwnDeadLetterQueue() throws Exception {
    var news = topic("own." + name);
    var fussy =
        client("jms.clientID=fussy&jms.redeliveryPolicy.maximumRedeliveries=0", SESSION_TRANSACTED);
    var rejecting = fussy.subscribe(news, "all");
    var accepting = client("jms.clientID=easy").subscribe(news, "all");
    client().send(news, "story");
    expect(rejecting, "story");
    fussy.session.rollback();

    String prefix = "ActiveMQ.DLQ.Topic.own." + name;
    expect(client().consume(queue(prefix + ".fussy:all")), "story");
    expect(accepting, "story");
    expectNothing(client().consume(queue(prefix + ".easy:all")));
  }

  @Test
  @Tag("classic-fails")
  void poisonOnTheDeadLetterQueueStaysThere() throws Exception {
    client().send(queue, "poison", "scenario", name);
    reject(queue);
    var worker = impatientClient();
    var consumer = worker.consume(queue("ActiveMQ.DLQ"), "scenario = '" + name + "'");
    expect(consumer, "poison");
    worker.session.rollback();
    expectNothing(consumer);
    worker.connection.close();

    expectOnly(sharedDeadLetters(), "poison");
  }

  @Test
  @Tag("classic-fails")
  void aDeadLetterThatIsSentBackIsNotTakenForARepeat() throws Exception {
    client().send(queue, "poison", "scenario", name, ONCE, "order-1");
    reject(queue);

    var dead = next(sharedDeadLetters());
    assertEquals("order-1", dead.getStringProperty("originalDuplicateId"));
    client().producer.send(queue, dead);
    expect(client().consume(queue), "poison");
  }

  private MessageConsumer sharedDeadLetters() throws JMSException {
    return client().consume(queue("ActiveMQ.DLQ"), "scenario = '" + name + "'");
  }
}

package io.heraldmq.conformance.advisory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.heraldmq.conformance.harness.Client;
import jakarta.jms.JMSException;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The history here is an eighth of a small store: some two hundred events. */
@Tag("classic-fails")
class LostEventsTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker.children(
        policies(
                """
                <policyEntry queue="bodies.>" includeBodyForAdvisory="true"
                  expireMessagesPeriod="100"/>
                <policyEntry topic="traced.>" advisoryForDelivery="true"/>
                """)
            + """
            <systemUsage><systemUsage sendFailIfNoSpaceAfterTimeout="20000">
              <memoryUsage><memoryUsage limit="1 mb"/></memoryUsage>
              <storeUsage><storeUsage limit="1 mb"/></storeUsage>
              <tempUsage><tempUsage limit="8 mb"/></tempUsage>
            </systemUsage></systemUsage>
            """);
  }

  @Test
  void aSubscriberThatTheHistoryHasPassedIsToldHowManyItLost() throws Exception {
    var client = client();
    long start = sequenceNow();
    pushEverythingOut(client);
    broker.stop();
    broker.start();

    var watcher = watchWhere(">", "eventSequence > " + start);
    var notice = watcher.expect("events.lost");
    assertEquals(sequenceOf(notice) - start, notice.getLongProperty("lostCount"));
    assertThat(notice.getStringProperty("reason")).contains("history");
    long accounted = sequenceOf(notice);
    for (var advisory : watcher.upTo("reason", "the broker stopped")) {
      // The history may move on again while it is being read.
      accounted += advisory.propertyExists("lostCount") ? advisory.getLongProperty("lostCount") : 1;
      assertEquals(accounted, sequenceOf(advisory));
    }
  }

  @Test
  void aDurableSubscribersCountLeavesOutTrafficAndOtherKindsOfEvent() throws Exception {
    var client = client().nonPersistent();
    var traced = new ActiveMQTopic("traced." + name);
    watch("MessageDelivered", traced);
    pushEverythingOut(client);
    subscribeAndLeave("Consumer.>");
    for (int i = 0; i < 3; i++) {
      client.consume(queue).close();
      client.send(traced, "numbered, but not recorded");
      client.churn(queue, 5);
    }
    pushEverythingOut(client);
    client.consume(queue);

    var watcher = watchDurably(client("jms.clientID=" + name), "Consumer.>");
    assertEquals(6, watcher.expect("events.lost").getLongProperty("lostCount"));
    watcher.expect("consumer.started");
  }

  @Test
  void aSubscriberThatLostNothingOfItsOwnIsNotAlarmed() throws Exception {
    subscribeAndLeave("Consumer.>");
    var client = client();
    pushEverythingOut(client);
    client.consume(queue);

    watchDurably(client("jms.clientID=" + name), "Consumer.>").expect("consumer.started");
  }

  @Test
  void aSelectorFromBeforeTheStoreWasEmptiedIsNotMetWithSilence() throws Exception {
    long now = sequenceNow();

    var notice = watchWhere("Connection", "eventSequence > " + (now + 5_000)).expect("events.lost");
    assertEquals(now + 5_000, sequenceOf(notice) + notice.getLongProperty("lostCount"));
    assertThat(notice.getStringProperty("reason")).contains("ahead");
  }

  @Test
  void oneHugeMessageDoesNotPushTheHistoryOut() throws Exception {
    var bodies = new ActiveMQQueue("bodies." + name);
    var live = watch("Expired", bodies);
    long start = sequenceNow();
    client().nonPersistent().timeToLive(1).send(bodies, "x".repeat(200_000));
    assertThat(live.next(ActiveMQTextMessage.class).getText()).hasSize(200_000);

    var recorded = watchWhere("Expired.>", "eventSequence > " + start).expect("message.expired");
    assertNull(Watcher.data(recorded, ActiveMQTextMessage.class).getText());
  }

  @Test
  void theHistoryNeverFillsTheStore() throws Exception {
    var client = client();
    client.churn(queue, 1_200);
    client.send(queue, "there is room");

    expect(client.consume(queue), "there is room");
  }

  @Test
  void manyStalledSubscribersDoNotFillTheSpillFiles() throws Exception {
    var client = client().nonPersistent();
    var stalled = client("jms.prefetchPolicy.all=1");
    for (int subscriber = 0; subscriber < 12; subscriber++) {
      var traced = new ActiveMQTopic("traced." + name + subscriber);
      stalled.consume(advisoryTopic("MessageDelivered.Topic." + traced.getTopicName()));
      for (int i = 0; i < 25; i++) {
        client.send(traced, "news", "padding", "x".repeat(50_000));
      }
    }

    client.send(queue, "there is room");
    expect(client.consume(queue), "there is room");
  }

  private void subscribeAndLeave(String topic) throws JMSException {
    var monitor = client("jms.clientID=" + name);
    watchDurably(monitor, topic);
    monitor.connection.close();
  }

  private void pushEverythingOut(Client client) throws JMSException {
    client.churn(queue, 200);
  }
}

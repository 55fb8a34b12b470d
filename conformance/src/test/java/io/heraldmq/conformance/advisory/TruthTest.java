package io.heraldmq.conformance.advisory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.Session;
import java.util.List;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.DestinationInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where ActiveMQ's advisories mislead, and Herald's do not. */
@Tag("classic-fails")
class TruthTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker.children(
        policies(
            """
            <policyEntry queue="traced.>" advisoryForConsumed="true"
              advisoryForDiscardingMessages="true" expireMessagesPeriod="100"/>
            <policyEntry topic="traced.>" advisoryForConsumed="true"/>
            <policyEntry queue="lonely.>" sendAdvisoryIfNoConsumers="true"/>
            <policyEntry topic="lonely.>" sendAdvisoryIfNoConsumers="true"/>
            """));
  }

  @Test
  void aMessageIsConsumedOnlyWhenItsTransactionCommits() throws Exception {
    var traced = new ActiveMQQueue("traced." + name);
    var watcher = watch("MessageConsumed", traced);
    var sent = client().send(traced, "work");
    var worker =
        client("jms.redeliveryPolicy.initialRedeliveryDelay=0", Session.SESSION_TRANSACTED);
    var consumer = worker.consume(traced);
    next(consumer);
    worker.session.rollback();
    next(consumer);
    watcher.assertQuiet();

    worker.session.commit();
    assertEquals(sent.getJMSMessageID(), watcher.next().getStringProperty("orignalMessageId"));
    watcher.assertQuiet();
  }

  @Test
  void aPlainTopicSubscriberConsumesToo() throws Exception {
    var traced = new ActiveMQTopic("traced." + name);
    var watcher = watch("MessageConsumed", traced);
    var subscriber = client().consume(traced);
    var sent = client().send(traced, "news");
    next(subscriber);

    var advisory = watcher.next();
    assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
    assertEquals(idOf(subscriber).toString(), advisory.getStringProperty("consumerId"));
  }

  @ParameterizedTest
  @EnumSource
  void aPersistentMessageCanMeetNoConsumerToo(Kind kind) throws Exception {
    var lonely = kind.named("lonely." + name);
    var watcher = watch("NoConsumer", lonely);
    var sent = client().send(lonely, "anyone there?");

    var advisory = watcher.expect("message.noConsumer");
    assertEquals("anyone there?", textOf(advisory));
    assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
    if (kind == Kind.Queue) {
      expect(client().consume(lonely), "anyone there?");
    }
  }

  @Test
  void aQueueThatDropsAMessageWithoutDeadLetteringItSaysSo() throws Exception {
    var traced = new ActiveMQQueue("traced." + name);
    var watcher = watch("MessageDiscarded", traced);
    var sent = client().nonPersistent().timeToLive(50).send(traced, "fleeting");

    var advisory = watcher.expect("message.discarded");
    assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
    assertThat(advisory.getStringProperty("reason")).contains("Expired");
  }

  @Test
  void aQueuesConsumerIsNotCalledSlowWithTheSwitchOff() throws Exception {
    var watcher = watch("SlowConsumer", queue);
    client("jms.prefetchPolicy.all=2").consume(queue);
    send(queue, numbers(0, 20));

    watcher.assertQuiet();
  }

  @Test
  void aCompositesConsumersAreCountedThereAndAtItsParts() throws Exception {
    var composite = new ActiveMQQueue(name + "," + name + "-b");
    var whole = watch("Consumer.Queue." + name + "&sbquo;" + name + "-b");
    var part = watch("Consumer", queue);
    var client = client();
    client.consume(new ActiveMQQueue("*"));
    var first = client.consume(composite);
    client.consume(composite);
    first.close();
    client.consume(queue);

    for (int count : List.of(1, 2, 1)) {
      assertEquals(count, whole.next().getIntProperty("consumerCount"));
    }
    assertEquals(3, part.next().getIntProperty("consumerCount"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ActiveMQ.Advisory.MessageDLQd", "news,ActiveMQ.Advisory.MessageDLQd"})
  void onlyTheBrokerMaySendAnAdvisory(String prefix) throws Exception {
    var watcher = watch("MessageDLQd", queue);
    var forged = new ActiveMQTopic(prefix + ".Queue." + name);
    var client = client();

    assertThatThrownBy(() -> client.send(forged, "forged")).hasMessageContaining("Only the broker");
    assertThatThrownBy(() -> client.session.createProducer(forged))
        .hasMessageContaining("Only the broker");
    watcher.assertQuiet();
  }

  @Test
  void advisoryTopicsNeverBecomeDestinations() throws Exception {
    long start = sequenceNow();
    var client = client("jms.clientID=" + name);
    watchDurably(client, "Producer.Queue." + name);
    watch("Consumer", queue);
    client
        .stock()
        .syncSendPacket(
            new DestinationInfo(
                client.stock().getConnectionInfo().getConnectionId(),
                DestinationInfo.ADD_OPERATION_TYPE,
                advisoryTopic("Expired.Queue." + name)));
    client.churn(queue, 1);
    client.consume(queue);
    client.consume(topic);

    var created = watchWhere("Topic", "eventSequence > " + start);
    assertEquals(topic, created.next(DestinationInfo.class).getDestination());
    assertThat(watch("Topic").rest(DestinationInfo.class))
        .noneMatch(info -> info.getDestination().getPhysicalName().contains("Advisory"));
  }
}

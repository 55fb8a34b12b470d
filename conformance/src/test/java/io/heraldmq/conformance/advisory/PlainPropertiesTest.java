package io.heraldmq.conformance.advisory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an advisory says to a selector, or to a client that cannot read its data structure. */
@Tag("classic-fails")
class PlainPropertiesTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker
        .attributes("anonymousProducerAdvisorySupport=\"true\"")
        .children(
            policies(
                """
                <policyEntry queue="traced.>" advisoryForDelivery="true"
                  advisoryForDispatched="true" advisoryForConsumed="true"/>
                """));
  }

  @Test
  void aConnectionsStartAndEndBothSayWhoItWas() throws Exception {
    var watcher = watchWhere("Connection", "clientId = '" + name + "'");
    var client = client("jms.clientID=" + name + "&jms.userName=ada");
    String id = client.stock().getConnectionInfo().getConnectionId().toString();
    client.connection.close();

    var opened = watcher.expect("connection.opened");
    var closed = watcher.expect("connection.closed");
    for (var advisory : List.of(opened, closed)) {
      assertThat(advisory.getProperties()).doesNotContainKey("eventDestination");
      assertEquals(id, advisory.getStringProperty("connectionId"));
      assertEquals("ada", advisory.getStringProperty("userName"));
      assertThat(advisory.getStringProperty("remoteAddress")).matches("tcp://127.0.0.1:\\d+");
    }
    assertNull(opened.getStringProperty("reason"));
    assertEquals("the client closed it", closed.getStringProperty("reason"));
    assertThat(sequenceOf(closed)).isGreaterThan(sequenceOf(opened));
  }

  @Test
  void aCrashIsTheReasonOfEverythingThatItEnds() throws Exception {
    var watcher = watchWhere(">", "clientId = '" + name + "' AND reason IS NOT NULL");
    var client = client("jms.clientID=" + name);
    client.consume(queue).close();
    var consumer = client.consume(queue);
    assertEquals(
        "the client closed it", watcher.expect("consumer.stopped").getStringProperty("reason"));

    client.crash();
    var stopped = watcher.expect("consumer.stopped");
    var closed = watcher.expect("producer.stopped", "connection.closed");
    assertEquals(idOf(consumer).toString(), stopped.getStringProperty("consumerId"));
    assertEquals("queue://" + name, stopped.getStringProperty("eventDestination"));
    assertThat(closed.getStringProperty("reason"))
        .isNotEqualTo("the client closed it")
        .isEqualTo(stopped.getStringProperty("reason"));
  }

  @Test
  void aQueuesLifeIsOneNumberedAndTimedStream() throws Exception {
    var traced = new ActiveMQQueue("traced." + name);
    var watcher = watchWhere(">", "eventDestination = 'queue://traced." + name + "'");
    long startMillis = System.currentTimeMillis();
    var client = client();
    var producer = client.session.createProducer(traced);
    producer.send(client.session.createMessage());
    producer.close();
    try (var consumer = client.consume(traced)) {
      next(consumer);
    }
    client.stock().destroyDestination(traced);

    long last = 0;
    for (String type :
        List.of(
            "destination.created",
            "producer.started",
            "message.delivered",
            "producer.stopped",
            "consumer.started",
            "message.dispatched",
            "message.consumed",
            "consumer.stopped",
            "destination.removed")) {
      var advisory = watcher.expect(type);
      assertThat((Long) advisory.getObjectProperty("eventSequence")).isGreaterThan(last);
      assertThat(advisory.getJMSTimestamp()).isBetween(startMillis, System.currentTimeMillis());
      last = sequenceOf(advisory);
    }
  }

  @Test
  void eachDispatchNamesItsOwnConsumerAndClient() throws Exception {
    var traced = new ActiveMQQueue("traced." + name);
    var watcher = watch("MessageDispatched", traced);
    List<MessageConsumer> consumers = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      consumers.add(client("jms.clientID=" + name + i).consume(traced, "turn = " + i));
    }
    var sender = client();

    for (int turn : List.of(0, 0, 1, 0)) {
      var sent = sender.send(traced, "work", "turn", turn);
      var advisory = watcher.expect("message.dispatched");
      assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
      assertEquals(name + turn, advisory.getStringProperty("clientId"));
      assertEquals(idOf(consumers.get(turn)).toString(), advisory.getStringProperty("consumerId"));
    }
  }

  @Test
  void aDeadLetterIsAnnouncedWithItsIdAndItsCause() throws Exception {
    var watcher = watch("MessageDLQd", queue);
    var sent = client().send(queue, "poison");
    var worker = client("jms.redeliveryPolicy.maximumRedeliveries=0", Session.SESSION_TRANSACTED);
    next(worker.consume(queue));
    worker.session.rollback();

    var advisory = watcher.expect("message.deadLettered");
    assertEquals(sent.getJMSMessageID(), advisory.getStringProperty("orignalMessageId"));
    assertEquals("queue://" + name, advisory.getStringProperty("eventDestination"));
    assertThat(advisory.getStringProperty("reason")).contains("redelivery policy");
  }

  @Test
  void anAnonymousProducerIsAnnouncedIfTheBrokerIsToldTo() throws Exception {
    var watcher = watchWhere("Producer.Anonymous", "clientId = '" + name + "'");
    client("jms.clientID=" + name).producer.close();

    assertEquals(0, watcher.expect("producer.started").getObjectProperty("producerCount"));
    watcher.expect("producer.stopped");
  }
}

package io.heraldmq.conformance.features;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULER_ACTION;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.Client;
import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Topic;
import java.util.HashSet;
import java.util.Set;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;

/** ActiveMQ's features beyond JMS, each class on a broker that is configured for them. */
abstract class FeatureScenarios extends SharedBrokerScenarios {
  static final String GROUP = "JMSXGroupID";
  static final String ONCE = "_AMQ_DUPL_ID";

  Client client() throws JMSException {
    return new Client(broker.connect(Client.WAITS), AUTO_ACKNOWLEDGE);
  }

  Client client(int sessionMode) throws JMSException {
    return new Client(broker.connect(Client.WAITS), sessionMode);
  }

  Client client(String options) throws JMSException {
    return client(options, AUTO_ACKNOWLEDGE);
  }

  Client client(String options, int sessionMode) throws JMSException {
    return new Client(broker.connect(Client.WAITS + "&" + options), sessionMode);
  }

  /** A transacted client that gives a message up as poison at its first rollback. */
  Client impatientClient() throws JMSException {
    return client("jms.redeliveryPolicy.maximumRedeliveries=0", SESSION_TRANSACTED);
  }

  /** Gives up the destination's next message as poison. */
  void reject(Destination destination) throws JMSException {
    var client = impatientClient();
    next(client.consume(destination));
    client.session.rollback();
    client.connection.close();
  }

  void killAndRestart() throws Exception {
    broker.kill();
    broker.start();
  }

  /** The messages that wait for their time. */
  MessageConsumer scheduled() throws JMSException {
    var client = client();
    var replies = client.session.createTemporaryQueue();
    var request = client.session.createMessage();
    request.setStringProperty(AMQ_SCHEDULER_ACTION, "BROWSE");
    request.setJMSReplyTo(replies);
    var consumer = client.consume(replies);
    client.producer.send(scheduler(), request);
    return consumer;
  }

  static Topic scheduler() {
    return topic("ActiveMQ.Scheduler.Management");
  }

  static ActiveMQQueue queue(String name) {
    return new ActiveMQQueue(name);
  }

  static ActiveMQTopic topic(String name) {
    return new ActiveMQTopic(name);
  }

  static void expectInAnyOrder(MessageConsumer consumer, String... texts) throws JMSException {
    Set<String> received = new HashSet<>();
    for (int i = 0; i < texts.length; i++) {
      received.add(textOf(next(consumer)));
    }
    assertEquals(Set.of(texts), received);
  }

  static void awaitClockPast(long epochMillis) {
    await("the clock has passed " + epochMillis, () -> System.currentTimeMillis() > epochMillis);
  }
}

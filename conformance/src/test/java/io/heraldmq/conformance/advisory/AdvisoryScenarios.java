package io.heraldmq.conformance.advisory;

import io.heraldmq.conformance.harness.Client;
import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.UUID;
import org.apache.activemq.ActiveMQMessageConsumer;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ProducerId;

/** What the topics under ActiveMQ.Advisory announce. */
abstract class AdvisoryScenarios extends SharedBrokerScenarios {
  Client client() throws JMSException {
    return client(Session.AUTO_ACKNOWLEDGE);
  }

  Client client(int sessionMode) throws JMSException {
    return new Client(broker.connect(Client.WAITS), sessionMode);
  }

  Client client(String options) throws JMSException {
    return client(options, Session.AUTO_ACKNOWLEDGE);
  }

  Client client(String options, int sessionMode) throws JMSException {
    return new Client(broker.connect(Client.WAITS + "&" + options), sessionMode);
  }

  /** Subscribes to the topic of this name under ActiveMQ.Advisory. */
  Watcher watch(String topic) throws JMSException {
    return watchWhere(topic, null);
  }

  Watcher watchWhere(String topic, String selector) throws JMSException {
    return new Watcher(client().consume(advisoryTopic(topic), selector));
  }

  /** Starts or resumes the one durable subscription of the client's ID. */
  static Watcher watchDurably(Client client, String topic) throws JMSException {
    return new Watcher(client.session.createDurableSubscriber(advisoryTopic(topic), "audit"));
  }

  static ActiveMQTopic advisoryTopic(String name) {
    return new ActiveMQTopic("ActiveMQ.Advisory." + name);
  }

  /** The number of an event that happens now. */
  long sequenceNow() throws JMSException {
    String id = UUID.randomUUID().toString();
    var client = client("jms.clientID=" + id);
    try (var consumer = client.consume(advisoryTopic("Connection"), "clientId = '" + id + "'")) {
      return sequenceOf(next(consumer));
    }
  }

  static long sequenceOf(Message advisory) throws JMSException {
    return advisory.getLongProperty("eventSequence");
  }

  /** Subscribes to one event on one destination, such as Expired.Queue.orders. */
  Watcher watch(String event, ActiveMQDestination destination) throws JMSException {
    Kind kind = destination.isQueue() ? Kind.Queue : Kind.Topic;
    return watch(event + "." + kind + "." + destination.getPhysicalName());
  }

  static ConsumerId idOf(MessageConsumer consumer) {
    return ((ActiveMQMessageConsumer) consumer).getConsumerId();
  }

  /** The client keeps a producer's ID to itself, except as a part of each message ID. */
  static ProducerId senderOf(Message sent) {
    return ((ActiveMQMessage) sent).getMessageId().getProducerId();
  }
}

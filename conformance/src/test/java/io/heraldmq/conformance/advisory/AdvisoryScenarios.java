package io.heraldmq.conformance.advisory;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import org.apache.activemq.ActiveMQMessageConsumer;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ProducerId;

/** What the topics under ActiveMQ.Advisory announce. */
abstract class AdvisoryScenarios extends SharedBrokerScenarios {
  Client client() throws JMSException {
    return new Client(broker.connect(), Session.AUTO_ACKNOWLEDGE);
  }

  Client client(String options) throws JMSException {
    return client(options, Session.AUTO_ACKNOWLEDGE);
  }

  Client client(String options, int sessionMode) throws JMSException {
    return new Client(broker.connect(options), sessionMode);
  }

  /** Subscribes to the topic of this name under ActiveMQ.Advisory. */
  Watcher watch(String topic) throws JMSException {
    return watchWhere(topic, null);
  }

  Watcher watchWhere(String topic, String selector) throws JMSException {
    return new Watcher(client().consume(new ActiveMQTopic("ActiveMQ.Advisory." + topic), selector));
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

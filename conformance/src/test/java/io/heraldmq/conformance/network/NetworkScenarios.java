package io.heraldmq.conformance.network;

import io.heraldmq.conformance.harness.Broker;
import io.heraldmq.conformance.harness.Scenarios;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.advisory.AdvisorySupport;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.BrokerInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.TestInstance;

/**
 * Scenarios with several brokers, which a class shares. The far ones are of the kind in {@code
 * -Dpeer}, so that either end of a bridge can be ActiveMQ.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class NetworkScenarios extends Scenarios {
  static final ActiveMQTopic BRIDGES = new ActiveMQTopic("ActiveMQ.Advisory.NetworkBridge");

  private final List<Broker> brokers = new ArrayList<>(List.of(broker));

  Broker near(String brokerName) {
    Broker added = new Broker().name(brokerName);
    brokers.add(added);
    return added;
  }

  Broker far(String brokerName) {
    return near(brokerName)
        .kind(System.getProperty("peer", System.getProperty("broker", "herald")));
  }

  @AfterEach
  void disconnect() {
    brokers.forEach(Broker::disconnectAll);
  }

  @AfterAll
  void closeBrokers() throws Exception {
    for (Broker each : brokers) {
      each.close();
    }
  }

  /** One static bridge, which redials briskly. */
  static String bridgeTo(String url, String attributes, String children) {
    return """
        <networkConnectors>
          <networkConnector name="bridge" %s
            uri="static:(%s)?initialReconnectDelay=100&amp;useExponentialBackOff=false">
            %s
          </networkConnector>
        </networkConnectors>
        """
        .formatted(attributes, url, children);
  }

  static Session at(Broker where) throws JMSException {
    return session(where.connect());
  }

  static MessageConsumer consume(Broker where, Destination destination) throws JMSException {
    return at(where).createConsumer(destination);
  }

  /** Follows the consumers that a broker has for a destination, those of bridges included. */
  static MessageConsumer watchDemand(Broker where, Destination destination) throws JMSException {
    return consume(where, AdvisorySupport.getConsumerAdvisoryTopic(destination));
  }

  static void awaitDemand(Broker where, Destination destination, int consumers)
      throws JMSException {
    try (var advisories = watchDemand(where, destination)) {
      awaitCount(advisories, consumers);
    }
  }

  static void awaitCount(MessageConsumer advisories, int consumers) {
    await(
        consumers + " consumers",
        () -> next(advisories).getIntProperty("consumerCount") == consumers);
  }

  /** Waits for the next start, or stop, of a bridge. */
  static void awaitBridge(MessageConsumer advisories, boolean started) {
    await(
        "a bridge's start or stop",
        () -> next(advisories).getBooleanProperty("started") == started);
  }

  static String remoteNameIn(Message advisory) {
    return ((BrokerInfo) ((ActiveMQMessage) advisory).getDataStructure()).getBrokerName();
  }
}

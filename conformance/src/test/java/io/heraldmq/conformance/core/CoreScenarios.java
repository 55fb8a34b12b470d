package io.heraldmq.conformance.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.client.HeraldConsumer;
import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.apache.activemq.ActiveMQMessageConsumer;
import org.apache.activemq.command.ActiveMQQueue;

/** What every JMS application relies on, on a broker with next to no configuration. */
abstract class CoreScenarios extends SharedBrokerScenarios {
  static final String REDELIVER_AT_ONCE =
      "jms.redeliveryPolicy.initialRedeliveryDelay=0&jms.redeliveryPolicy.redeliveryDelay=0";

  @Override
  protected void configure() {
    broker.children(
        policies(
            """
                <policyEntry queue="ranked.>" prioritizedMessages="true"/>
                <policyEntry queue="unranked.>" prioritizedMessages="false"/>
                <policyEntry queue="swept.>" expireMessagesPeriod="200"/>
                """));
  }

  /** A consumer of this scenario's messages on the shared dead-letter queue. */
  MessageConsumer deadLetters() throws JMSException {
    return session().createConsumer(new ActiveMQQueue("ActiveMQ.DLQ"), "scenario='" + name + "'");
  }

  /** Asserts the next message's text and which delivery of it this is, counting from 1. */
  static Message expectDelivery(MessageConsumer consumer, String text, int delivery)
      throws JMSException {
    Message message = expect(consumer, text);
    assertEquals(delivery, message.getIntProperty("JMSXDeliveryCount"), "Delivery of " + text);
    assertEquals(delivery > 1, message.getJMSRedelivered(), "JMSRedelivered of " + text);
    return message;
  }

  static List<String> browse(Session session, Queue queue, String selector) throws JMSException {
    try (var browser = session.createBrowser(queue, selector)) {
      List<String> texts = new ArrayList<>();
      Enumeration<?> messages = browser.getEnumeration();
      for (Object message : Collections.list(messages)) {
        texts.add(textOf((Message) message));
      }
      return texts;
    }
  }

  /** How many messages wait inside the client for this consumer. */
  static int buffered(MessageConsumer consumer) {
    return consumer instanceof HeraldConsumer herald
        ? herald.getPrefetchedCount()
        : ((ActiveMQMessageConsumer) consumer).getMessageSize();
  }

  static void awaitBuffered(MessageConsumer consumer, int count) {
    await(count + " messages are prefetched", () -> buffered(consumer) >= count);
  }

  static void awaitClockPast(long epochMillis) {
    await("the clock has passed " + epochMillis, () -> System.currentTimeMillis() > epochMillis);
  }
}

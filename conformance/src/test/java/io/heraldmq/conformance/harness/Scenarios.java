package io.heraldmq.conformance.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The words that scenarios are written in, and fresh destinations for each. A subclass decides when
 * the broker starts and ends.
 */
@ExtendWith(StockOnly.class)
public abstract class Scenarios {
  /** How long to wait for what must happen. */
  public static final int PATIENCE_MILLIS = 30_000;

  /** How long to watch for what must not. */
  public static final int QUIET_MILLIS = 500;

  protected final Broker broker = new Broker();
  protected String name;
  protected ActiveMQQueue queue;
  protected ActiveMQTopic topic;

  @BeforeEach
  protected void chooseDestinations() {
    name = "n" + UUID.randomUUID().toString().substring(0, 8);
    queue = new ActiveMQQueue(name);
    topic = new ActiveMQTopic(name);
  }

  /** The broker element's child that holds these policy entries. */
  protected static String policies(String entries) {
    return "<destinationPolicy><policyMap><policyEntries>%s</policyEntries></policyMap></destinationPolicy>"
        .formatted(entries);
  }

  protected Connection connectTo(String url) throws JMSException {
    return broker.connect(broker.library().factory(url));
  }

  /** An auto-acknowledging session on a connection of its own. */
  protected Session session() throws JMSException {
    return session(Session.AUTO_ACKNOWLEDGE);
  }

  protected Session session(int mode) throws JMSException {
    return session(broker.connect(), mode);
  }

  protected Session session(String options) throws JMSException {
    return session(options, Session.AUTO_ACKNOWLEDGE);
  }

  protected Session session(String options, int mode) throws JMSException {
    return session(broker.connect(options), mode);
  }

  protected static Session session(Connection connection) throws JMSException {
    return session(connection, Session.AUTO_ACKNOWLEDGE);
  }

  protected static Session session(Connection connection, int mode) throws JMSException {
    return connection.createSession(mode == Session.SESSION_TRANSACTED, mode);
  }

  /** A text message, marked with the scenario's name for selectors to find. */
  protected TextMessage text(Session session, String text) throws JMSException {
    TextMessage message = session.createTextMessage(text);
    message.setStringProperty("scenario", name);
    return message;
  }

  /** Sends persistent texts from a connection of their own. */
  protected void send(Destination destination, String... texts) throws JMSException {
    try (Connection connection = broker.connect()) {
      send(session(connection), destination, texts);
    }
  }

  protected void send(Session session, Destination destination, String... texts)
      throws JMSException {
    try (var producer = session.createProducer(destination)) {
      for (String text : texts) {
        producer.send(text(session, text));
      }
    }
  }

  /** The texts of the numbers from {@code first} up to but excluding {@code end}. */
  protected static String[] numbers(int first, int end) {
    return IntStream.range(first, end).mapToObj(Integer::toString).toArray(String[]::new);
  }

  protected static Message next(MessageConsumer consumer) throws JMSException {
    Message message = consumer.receive(PATIENCE_MILLIS);
    assertNotNull(message, "No message came");
    return message;
  }

  /** By kind and name, since each client has its own classes for destinations. */
  protected static void assertDestination(Destination expected, Destination actual) {
    assertEquals(expected.toString(), String.valueOf(actual));
  }

  protected static String textOf(Message message) throws JMSException {
    return ((TextMessage) message).getText();
  }

  /** Asserts that these texts arrive in this order, and returns the last message. */
  protected static Message expect(MessageConsumer consumer, String... texts) throws JMSException {
    Message message = null;
    for (String text : texts) {
      message = next(consumer);
      assertEquals(text, textOf(message));
    }
    return message;
  }

  protected static void expectOnly(MessageConsumer consumer, String... texts) throws JMSException {
    expect(consumer, texts);
    expectNothing(consumer);
  }

  protected static void expectNothing(MessageConsumer consumer) throws JMSException {
    assertNull(consumer.receive(QUIET_MILLIS));
  }

  protected static void await(String what, Callable<Boolean> condition) {
    Wait.until(what, Duration.ofMillis(PATIENCE_MILLIS), condition);
  }
}

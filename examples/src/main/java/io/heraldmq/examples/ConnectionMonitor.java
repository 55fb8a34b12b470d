package io.heraldmq.examples;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.activemq.ActiveMQConnectionFactory;

/**
 * Prints who connects to a broker, who leaves and why. Its subscription is durable, so each run
 * starts with what happened since the last.
 */
public final class ConnectionMonitor {
  private static final String DEFAULT_URL = "failover:(tcp://127.0.0.1:61616)";
  private static final String NAME = "connection-monitor";

  // A broker that crashes closes no connections, so its next start is what says that they are gone.
  private static final String TOPICS =
      "ActiveMQ.Advisory.Connection,ActiveMQ.Advisory.MasterBroker";
  private static final String NOT_ITSELF = "clientId IS NULL OR clientId <> '" + NAME + "'";

  private ConnectionMonitor() {}

  /** Takes the broker's URL, and runs until it is interrupted or the connection fails. */
  public static void main(String[] args) throws JMSException {
    var factory = new ActiveMQConnectionFactory(args.length > 0 ? args[0] : DEFAULT_URL);
    try (Connection connection = factory.createConnection()) {
      var failure = new CompletableFuture<JMSException>();
      follow(connection, System.out::println);
      connection.setExceptionListener(failure::complete);
      throw failure.join();
    }
  }

  /** Hands over a line for each event, until the connection is closed. */
  static void follow(Connection connection, Consumer<String> out) throws JMSException {
    connection.setClientID(NAME);
    Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
    Topic topics = session.createTopic(TOPICS);
    session
        .createDurableSubscriber(topics, NAME, NOT_ITSELF, false)
        .setMessageListener(advisory -> out.accept(lineFor(advisory)));
    connection.start();
  }

  private static String lineFor(Message advisory) {
    try {
      String line = Instant.ofEpochMilli(advisory.getJMSTimestamp()) + " " + describe(advisory);
      // Clients choose their own names, and must not be able to forge a line with one.
      return line.replaceAll("\\p{Cc}", "?");
    } catch (JMSException e) {
      throw new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
    }
  }

  private static String describe(Message advisory) throws JMSException {
    String type = advisory.getStringProperty("eventType");
    String reason = advisory.getStringProperty("reason");
    return switch (type) {
      case "connection.opened" -> who(advisory) + " connected";
      case "connection.closed" -> who(advisory) + " left: " + reason;
      case "broker.started" -> "the broker started, with nobody connected";
      case "events.lost" ->
          "missed up to " + advisory.getLongProperty("lostCount") + " events: " + reason;
      default -> type;
    };
  }

  private static String who(Message advisory) throws JMSException {
    String user = advisory.getStringProperty("userName");
    return "%s (%s%s)"
        .formatted(
            advisory.getStringProperty("clientId"),
            user == null ? "" : user + " at ",
            advisory.getStringProperty("remoteAddress"));
  }
}

package io.heraldmq.conformance.harness;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.IOException;
import java.net.Socket;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.ActiveMQMessage;

/** One connection with one session. Every send waits for the broker's answer. */
public final class Client {
  /** The URL option that a connection of Herald's client needs for that. */
  public static final String WAITS = "jms.alwaysSyncSend=true";

  public final Connection connection;
  public final Session session;
  public final MessageProducer producer;

  public Client(Connection connection, int sessionMode) throws JMSException {
    this.connection = connection;
    if (connection instanceof ActiveMQConnection stock) {
      stock.setAlwaysSyncSend(true);
    }
    session = connection.createSession(sessionMode == Session.SESSION_TRANSACTED, sessionMode);
    producer = session.createProducer(null);
  }

  public ActiveMQConnection stock() {
    return (ActiveMQConnection) connection;
  }

  public Client nonPersistent() throws JMSException {
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    return this;
  }

  public Client timeToLive(long millis) throws JMSException {
    producer.setTimeToLive(millis);
    return this;
  }

  /** Sends a text with properties given as name, value, name, value... */
  public Message send(Destination destination, String text, Object... properties)
      throws JMSException {
    TextMessage message = session.createTextMessage(text);
    for (int i = 0; i < properties.length; i += 2) {
      message.setObjectProperty((String) properties[i], properties[i + 1]);
    }
    producer.send(destination, message);
    return message;
  }

  /** As {@link #send}, past the stock client's own checks of a schedule, which others lack. */
  public void sendUnchecked(Destination destination, String text, Object... properties)
      throws Exception {
    var message = (ActiveMQMessage) session.createTextMessage(text);
    for (int i = 0; i < properties.length; i += 2) {
      message.setProperty((String) properties[i], properties[i + 1]);
    }
    producer.send(destination, message);
  }

  public MessageConsumer consume(Destination destination) throws JMSException {
    return session.createConsumer(destination);
  }

  public MessageConsumer consume(Destination destination, String selector) throws JMSException {
    return session.createConsumer(destination, selector);
  }

  public MessageConsumer subscribe(Topic topic, String subscriptionName) throws JMSException {
    return session.createDurableSubscriber(topic, subscriptionName);
  }

  /** Drops the socket without a goodbye, as a crashed process would. */
  public void crash() throws IOException {
    stock().getTransport().narrow(Socket.class).close();
  }

  /** Causes twice this many events: a producer starts and stops. */
  public void churn(Destination destination, int producers) throws JMSException {
    for (int i = 0; i < producers; i++) {
      session.createProducer(destination).close();
    }
    sync();
  }

  /** Returns once the broker has dealt with all that this connection sent. */
  public void sync() throws JMSException {
    session.createProducer(null).close();
  }
}

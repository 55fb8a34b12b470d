package io.heraldmq.conformance.crossing;

import static io.heraldmq.conformance.harness.Scenarios.PATIENCE_MILLIS;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;

/** OpenWire or AMQP, as the factory has it. */
final class JmsSpeaker implements Speaker {
  private final Connection connection;
  private final Session session;
  private final Topic topic;
  private final MessageConsumer consumer;

  JmsSpeaker(Broker broker, ConnectionFactory factory, String name) throws JMSException {
    connection = broker.connect(factory);
    session = connection.createSession();
    topic = session.createTopic(name);
    consumer = session.createConsumer(topic);
  }

  @Override
  public void send(Letter letter) throws JMSException {
    Message message =
        letter.binary() ? session.createBytesMessage() : session.createTextMessage(letter.body());
    if (message instanceof BytesMessage bytes) {
      bytes.writeBytes(letter.bytes());
    }
    message.setStringProperty(Letter.NOTE, letter.note());
    session.createProducer(topic).send(message);
  }

  @Override
  public Letter receive() throws JMSException {
    Message message = consumer.receive(PATIENCE_MILLIS);
    String note = message.getStringProperty(Letter.NOTE);
    return message instanceof TextMessage text
        ? new Letter(false, text.getText(), note)
        : Letter.of(true, message.getBody(byte[].class), note);
  }

  @Override
  public void close() throws JMSException {
    connection.close();
  }
}

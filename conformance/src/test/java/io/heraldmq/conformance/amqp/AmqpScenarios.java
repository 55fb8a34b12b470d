package io.heraldmq.conformance.amqp;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.io.IOException;
import org.apache.qpid.jms.JmsConnectionFactory;

/** Scenarios with Qpid JMS, on a broker that also speaks OpenWire. */
abstract class AmqpScenarios extends SharedBrokerScenarios {
  @Override
  protected void configure() {
    broker.alsoServe("amqp");
  }

  JmsConnectionFactory factory(String options) {
    String url =
        "amqp://127.0.0.1:" + broker.port("amqp") + "?jms.requestTimeout=" + PATIENCE_MILLIS;
    return new JmsConnectionFactory(options.isEmpty() ? url : url + "&" + options);
  }

  /** With URL options such as {@code jms.clientID=a}. */
  Connection connect(String options) throws JMSException {
    return broker.connect(factory(options));
  }

  Session amqp() throws JMSException {
    return connect("").createSession(Session.AUTO_ACKNOWLEDGE);
  }

  Session openWire() throws JMSException {
    return session();
  }

  Queue queue(Session session) throws JMSException {
    return session.createQueue(name);
  }

  MessageConsumer consumer(Session session) throws JMSException {
    return session.createConsumer(queue(session));
  }

  void fillQueue(String... texts) throws JMSException {
    Session session = amqp();
    send(session, queue(session), texts);
  }

  /** A bare connection with one session, whose window takes so many frames. */
  FrameClient frames(int window) throws IOException {
    return new FrameClient(broker.port("amqp")).open(window);
  }
}

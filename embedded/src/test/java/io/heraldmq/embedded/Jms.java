package io.heraldmq.embedded;

import jakarta.jms.JMSContext;

final class Jms {
  static final long WAIT_MILLIS = 30_000;

  private Jms() {}

  static void send(EmbeddedBroker broker, String queue, String text) {
    try (JMSContext context = broker.connectionFactory().createContext()) {
      context.createProducer().send(context.createQueue(queue), text);
    }
  }

  static String receive(EmbeddedBroker broker, String queue) {
    try (JMSContext context = broker.connectionFactory().createContext()) {
      return context
          .createConsumer(context.createQueue(queue))
          .receiveBody(String.class, WAIT_MILLIS);
    }
  }
}

package io.heraldmq.conformance.client;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.heraldmq.client.HeraldConnectionFactory;
import io.heraldmq.conformance.harness.Library;
import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** What only Herald's client offers. Section numbers are those of Jakarta Messaging 3.1. */
abstract class ClientScenarios extends SharedBrokerScenarios {
  static final String REDELIVER_AT_ONCE =
      "jms.redeliveryPolicy.initialRedeliveryDelay=0&jms.redeliveryPolicy.redeliveryDelay=0";

  private final List<JMSContext> contexts = new ArrayList<>();

  @Override
  protected void configure() {
    broker.library(Library.HERALD).attributes("schedulerSupport='true'");
  }

  @AfterEach
  void closeContexts() {
    contexts.forEach(JMSContext::close);
    contexts.clear();
  }

  HeraldConnectionFactory factory(String options) {
    return new HeraldConnectionFactory(broker.url() + "?" + options);
  }

  JMSContext context() {
    return context(JMSContext.AUTO_ACKNOWLEDGE);
  }

  JMSContext context(int mode) {
    return closedLater(factory(REDELIVER_AT_ONCE).createContext(mode));
  }

  <T extends JMSContext> T closedLater(T context) {
    contexts.add(context);
    return context;
  }

  Session stockSession(String options) throws JMSException {
    return session(broker.connect(Library.STOCK.factory(broker.url() + "?" + options)));
  }

  static String nextText(JMSConsumer consumer) {
    return consumer.receiveBody(String.class, PATIENCE_MILLIS);
  }

  static <T> T take(BlockingQueue<T> items) throws InterruptedException {
    T item = items.poll(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    assertNotNull(item, "Nothing came");
    return item;
  }

  /** The texts on the scenario's queue, whether or not a consumer holds them. */
  List<String> queued() throws JMSException {
    List<String> texts = new ArrayList<>();
    try (Connection connection = broker.connect()) {
      Enumeration<?> messages = session(connection).createBrowser(queue).getEnumeration();
      for (Object message : Collections.list(messages)) {
        texts.add(textOf((Message) message));
      }
    }
    return texts;
  }

  /** Passes each send's outcome on: its message, or its exception. */
  static CompletionListener into(BlockingQueue<Object> outcomes) {
    return new CompletionListener() {
      @Override
      public void onCompletion(Message message) {
        outcomes.add(message);
      }

      @Override
      public void onException(Message message, Exception failure) {
        outcomes.add(failure);
      }
    };
  }
}

package io.heraldmq.junit;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.client.HeraldConnectionFactory;
import io.heraldmq.embedded.EmbeddedBroker;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

class HeraldExtensionTest {
  @Nested
  @ExtendWith(HeraldExtension.class)
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  class ByDefault {
    private final List<EmbeddedBroker> brokers = new ArrayList<>();

    @BeforeEach
    void sendOne(EmbeddedBroker broker) {
      brokers.add(broker);
      try (JMSContext context = broker.connectionFactory().createContext()) {
        context.createProducer().send(context.createQueue("orders"), "hello");
      }
    }

    @RepeatedTest(2)
    void aTestFindsOnlyWhatItsOwnSetUpSent(ConnectionFactory factory) throws JMSException {
      try (JMSContext context = factory.createContext()) {
        Queue orders = context.createQueue("orders");
        Enumeration<?> waiting = context.createBrowser(orders).getEnumeration();
        assertThat(Collections.list(waiting)).hasSize(1);
      }
    }

    @AfterAll
    void everyBrokerWasClosed() {
      assertThat(brokers).isNotEmpty().noneMatch(EmbeddedBroker::isRunning);
    }
  }

  @Nested
  class Registered {
    @RegisterExtension
    final HeraldExtension herald =
        new HeraldExtension(EmbeddedBroker.inMemory().name("shop")::start);

    @RepeatedTest(2)
    void aNamedBrokerRunsWithoutBeingAskedFor() {
      try (JMSContext context = new HeraldConnectionFactory("vm://shop").createContext()) {
        Queue replies = context.createTemporaryQueue();
        context.createProducer().send(replies, "hello");
        assertThat(context.createConsumer(replies).receiveBody(String.class, 30_000))
            .isEqualTo("hello");
      }
    }
  }
}

package io.heraldmq.embedded;

import static io.heraldmq.embedded.Jms.WAIT_MILLIS;
import static io.heraldmq.embedded.Jms.receive;
import static io.heraldmq.embedded.Jms.send;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.heraldmq.client.BrokerEvent;
import io.heraldmq.client.HeraldQueue;
import jakarta.jms.JMSContext;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventsTest {
  private final EmbeddedBroker broker = EmbeddedBroker.inMemory().start();
  private final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();

  @AfterEach
  void close() {
    broker.close();
  }

  @Test
  void aListenerHearsThePresentAndThenEachChangeButNothingOfListeners() throws Exception {
    try (JMSContext context = broker.connectionFactory().createContext()) {
      context.setClientID("billing");
      broker.onEvent(
          BrokerEvent.OfConnection.class,
          event -> heard.add(event.type() + " " + event.client().clientId()));
    }

    assertThat(next()).isEqualTo("connection.opened billing");
    assertThat(next()).isEqualTo("connection.closed billing");
  }

  @Test
  void aBlockedListenerHoldsUpNobodyAndThenCatchesUpInOrder() throws Exception {
    int queues = 300;
    var release = new CompletableFuture<Boolean>();
    broker.onEvent(
        BrokerEvent.OfDestination.class,
        event -> {
          release.join();
          heard.add(event.destination());
        });

    try (JMSContext context = broker.connectionFactory().createContext()) {
      for (int i = 0; i < queues; i++) {
        context.createProducer().send(context.createQueue("q" + i), "hello");
      }
      assertThat(receive(broker, "q0")).isEqualTo("hello");
    } finally {
      release.complete(true);
    }

    for (int i = 0; i < queues; i++) {
      assertThat(next()).isEqualTo(new HeraldQueue("q" + i));
    }
  }

  @Test
  void aListenerThatThrowsGoesOnWithTheNextEvent() throws Exception {
    broker.onEvent(
        BrokerEvent.OfDestination.class,
        event -> {
          heard.add(event.destination());
          throw new AssertionError("a fault in the application");
        });

    send(broker, "first", "hello");
    send(broker, "second", "hello");

    assertThat(next()).isEqualTo(new HeraldQueue("first"));
    assertThat(next()).isEqualTo(new HeraldQueue("second"));
  }

  @Test
  void aClosedSubscriptionHearsNoMore() throws Exception {
    broker.onEvent(BrokerEvent.OfDestination.class, event -> heard.add("closed")).close();
    broker.onEvent(BrokerEvent.OfDestination.class, event -> heard.add("open"));

    send(broker, "orders", "hello");

    assertThat(next()).isEqualTo("open");
    broker.close();
    assertThat(heard).isEmpty();
  }

  @Test
  void withoutAdvisoriesAListenerIsRefused() {
    try (EmbeddedBroker silent = EmbeddedBroker.inMemory().advisorySupport(false).start()) {
      assertThatIllegalStateException()
          .isThrownBy(() -> silent.onEvent(BrokerEvent.class, heard::add))
          .withMessageContaining("advisorySupport");
    }
  }

  private Object next() throws InterruptedException {
    return heard.poll(WAIT_MILLIS, MILLISECONDS);
  }
}

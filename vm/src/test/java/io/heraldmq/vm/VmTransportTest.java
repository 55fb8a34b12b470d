package io.heraldmq.vm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.embedded.EmbeddedBroker;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VmTransportTest {
  private static final long WAIT_MILLIS = 30_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "vm://my_shop",
        "vm://my_shop?create=false&async=false&jms.prefetchPolicy.all=1",
        "vm://my_shop?broker.persistent=false",
        "failover:(vm://my_shop)"
      })
  void theStockClientReachesARunningBrokerAndLeavesItRunning(String url) throws JMSException {
    try (EmbeddedBroker broker = EmbeddedBroker.inMemory().name("my_shop").start()) {
      send(url);

      assertThat(receive(broker)).isEqualTo("hello");
    }
  }

  @Test
  void aBrokerThatAUrlStartsLastsUntilItsLastConnectionCloses() throws JMSException {
    String url =
        "vm://own?broker.persistent=false&broker.useJmx=false&broker.useShutdownHook=false";
    try (Connection first = connect(url)) {
      send("vm://own");

      first.start();
      Session session = first.createSession(false, Session.AUTO_ACKNOWLEDGE);
      assertThat(session.createConsumer(session.createQueue("orders")).receive(WAIT_MILLIS))
          .isNotNull();
    }
    assertThatThrownBy(() -> connect("vm://own")).hasMessageContaining("No embedded broker");
  }

  @Test
  void waitForStartWaitsForTheBroker() throws Exception {
    var sending =
        new FutureTask<>(
            () -> {
              send("vm://late?create=false&waitForStart=" + WAIT_MILLIS);
              return true;
            });
    new Thread(sending).start();

    try (EmbeddedBroker broker = EmbeddedBroker.inMemory().name("late").start()) {
      sending.get(WAIT_MILLIS, TimeUnit.MILLISECONDS);
      assertThat(receive(broker)).isEqualTo("hello");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "vm://none, vm://none?broker.persistent=false",
    "vm://none?broker.persistent=true, No embedded broker named none",
    "vm://none?broker.persistent=false&create=false, No embedded broker named none",
    "vm://none?broker.persistent=false&broker.advisorySuport=true, did you mean advisorySupport?",
    "vm://none?brokerConfig=xbean:activemq.xml, no option brokerConfig",
    "vm://none?waitForStart=soon, must be milliseconds",
    "vm:(broker:()?persistent=false), must look like vm://NAME"
  })
  void aUrlThatCannotBeServedSaysWhy(String url, String reason) {
    assertThatThrownBy(() -> connect(url)).hasMessageContaining(reason);
  }

  private static Connection connect(String url) throws JMSException {
    return new ActiveMQConnectionFactory(url).createConnection();
  }

  private static void send(String url) throws JMSException {
    try (Connection connection = connect(url)) {
      Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
      session
          .createProducer(session.createQueue("orders"))
          .send(session.createTextMessage("hello"));
    }
  }

  private static String receive(EmbeddedBroker broker) {
    try (JMSContext context = broker.connectionFactory().createContext()) {
      return context
          .createConsumer(context.createQueue("orders"))
          .receiveBody(String.class, WAIT_MILLIS);
    }
  }
}

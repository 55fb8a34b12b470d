package io.heraldmq.examples;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.server.Broker;
import io.heraldmq.server.config.ConfigReader;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ConnectionMonitorTest {
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

  @TempDir Path folder;

  @Test
  void itTellsWhoComesAndGoesAndResumesWhereItLeftOff() throws Exception {
    try (Broker broker = startBroker()) {
      Connection billing = connect(broker, "billing");
      try (Connection monitor = factory(broker).createConnection()) {
        ConnectionMonitor.follow(monitor, lines::add);
        expect("the broker started, with nobody connected");
        expect("billing (ada at HOST) connected");
        billing.close();
        expect("billing (ada at HOST) left: the client closed it");
      }
      connect(broker, "two\nlines").close();
    }

    try (Broker broker = startBroker();
        Connection monitor = factory(broker).createConnection()) {
      ConnectionMonitor.follow(monitor, lines::add);
      expect("two?lines (ada at HOST) connected");
      expect("two?lines (ada at HOST) left: the client closed it");
      expect("the broker started, with nobody connected");
      connect(broker, "shipping").close();
      expect("shipping (ada at HOST) connected");
    }
  }

  private void expect(String text) throws InterruptedException {
    String line = lines.poll(30, SECONDS);
    assertThat(line).isNotNull();
    assertThat(line.replaceFirst("^\\S+Z ", "").replaceFirst("tcp://127.0.0.1:\\d+", "HOST"))
        .isEqualTo(text);
  }

  private Broker startBroker() throws Exception {
    String xml =
        """
        <broker xmlns="http://activemq.apache.org/schema/core" dataDirectory="%s">
          <transportConnectors><transportConnector uri="tcp://127.0.0.1:0"/></transportConnectors>
        </broker>
        """;
    Path file = Files.writeString(folder.resolve("activemq.xml"), xml.formatted(folder));
    var reader = new ConfigReader(new Properties(), Map.of(), null);
    return Broker.start(reader.read(file).config().orElseThrow());
  }

  private static Connection connect(Broker broker, String clientId) throws JMSException {
    Connection connection = factory(broker).createConnection("ada", "secret");
    connection.setClientID(clientId);
    return connection;
  }

  private static ActiveMQConnectionFactory factory(Broker broker) {
    return new ActiveMQConnectionFactory(broker.urls().get(0));
  }
}

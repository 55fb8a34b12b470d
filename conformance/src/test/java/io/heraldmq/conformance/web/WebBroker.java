package io.heraldmq.conformance.web;

import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.server.Broker;
import io.heraldmq.server.BrokerHttp;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConfigReader;
import io.heraldmq.server.config.ConfigReport;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Assertions;

/** Herald in the test's JVM, with an HTTP port and connectors on free ports. */
final class WebBroker implements AutoCloseable {
  static final long PATIENCE_MILLIS = 30_000;

  final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  final BrokerConfig config;
  final HttpPort port;
  private final Broker broker;
  private final List<Connection> connections = new CopyOnWriteArrayList<>();

  /** The first connector is OpenWire's, and {@code uris} follow it. */
  WebBroker(Path folder, String attributes, String elements, String... uris) throws Exception {
    var connectors = new StringBuilder("<transportConnector uri='tcp://127.0.0.1:0'/>");
    for (String uri : uris) {
      connectors.append("<transportConnector uri='").append(uri).append("'/>");
    }
    String xml =
        "<broker %s>%s<transportConnectors>%s</transportConnectors></broker>"
            .formatted(attributes, elements, connectors);
    ConfigReport report =
        new ConfigReader(new Properties(), Map.of(), folder)
            .read(Files.writeString(folder.resolve("activemq.xml"), xml));
    config = report.config().orElseThrow(() -> new AssertionError(report.findings()));
    port = BrokerHttp.open(config, HttpAddress.FREE);
    broker = Broker.start(config, port);
  }

  URI connector(int index) {
    return URI.create(broker.urls().get(index));
  }

  Session session() throws JMSException {
    return session(new ActiveMQConnectionFactory(connector(0)));
  }

  Session session(ActiveMQConnectionFactory factory) throws JMSException {
    Connection connection = factory.createConnection();
    connections.add(connection);
    connection.start();
    return connection.createSession();
  }

  CompletableFuture<HttpResponse<String>> begin(
      String method, String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(port.url() + path))
            .timeout(Duration.ofMillis(2 * PATIENCE_MILLIS))
            .method(method, BodyPublishers.ofString(body));
    return http.sendAsync(
        (headers.length == 0 ? request : request.headers(headers)).build(),
        BodyHandlers.ofString());
  }

  HttpResponse<String> get(String path, String... headers) {
    return begin("GET", path, "", headers).join();
  }

  HttpResponse<String> post(String path, String body, String... headers) {
    return begin("POST", path, body, headers).join();
  }

  HttpResponse<String> postForm(String path, String fields) {
    return post(path, fields, "Content-Type", "application/x-www-form-urlencoded");
  }

  static void await(Callable<Boolean> condition) {
    Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMillis(PATIENCE_MILLIS))
        .until(condition);
  }

  @Override
  public void close() throws JMSException {
    try (port;
        broker) {
      for (Connection connection : connections) {
        connection.close();
      }
    }
    Assertions.assertEquals(Optional.empty(), broker.awaitStop(), "The broker failed");
  }
}

package io.heraldmq.conformance.features;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.BlobMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A blob's bytes travel outside the broker, which carries only their address. */
class BlobTest extends FeatureScenarios {
  private final byte[] content = new byte[300_000];
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String serverUrl;

  @BeforeEach
  void startFileServer() throws IOException {
    new Random(1).nextBytes(content);
    requests.clear();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
    serverUrl = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  @AfterEach
  void stopFileServer() {
    server.stop(0);
  }

  @Test
  void aBlobSentByUrlKeepsItsAddressThroughARestartAndIsNeverFetchedByTheBroker() throws Exception {
    var url = URI.create(serverUrl + "report.pdf").toURL();
    var client = client();
    var blob = ((ActiveMQSession) client.session).createBlobMessage(url);
    blob.setMimeType("application/pdf");
    blob.setStringProperty("author", "ada");
    client.producer.send(queue, blob);
    broker.stop();
    broker.start();

    var received = assertInstanceOf(BlobMessage.class, next(client().consume(queue)));
    assertEquals(url.toString(), received.getURL().toString());
    assertEquals("application/pdf", received.getMimeType());
    assertEquals("ada", received.getStringProperty("author"));
    assertEquals(List.of(), requests);
  }

  @Test
  void aStreamIsUploadedByTheProducerAndDownloadedByTheConsumer() throws Exception {
    var options = "jms.blobTransferPolicy.uploadUrl=" + serverUrl;
    var client = client(options);
    var session = (ActiveMQSession) client.session;
    client.producer.send(queue, session.createBlobMessage(new ByteArrayInputStream(content)));

    var received = (BlobMessage) next(client(options).consume(queue));
    try (var in = received.getInputStream()) {
      assertArrayEquals(content, in.readAllBytes());
    }
    assertEquals(List.of("PUT", "GET"), requests);
  }

  @Test
  void aFileReachesEverySubscriberThroughASharedFolder(@TempDir Path folder) throws Exception {
    var file = Files.write(folder.resolve("scan.tiff"), content).toFile();
    var uploads = Files.createDirectory(folder.resolve("uploads"));
    var options = "jms.blobTransferPolicy.uploadUrl=" + uploads.toUri();
    var subscribers = List.of(client(options).consume(topic), client(options).consume(topic));
    var client = client(options);
    client.producer.send(topic, ((ActiveMQSession) client.session).createBlobMessage(file));

    for (var subscriber : subscribers) {
      try (var in = ((BlobMessage) next(subscriber)).getInputStream()) {
        assertArrayEquals(content, in.readAllBytes());
      }
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(exchange.getRequestMethod());
      String path = exchange.getRequestURI().getPath();
      if (exchange.getRequestMethod().equals("PUT")) {
        files.put(path, exchange.getRequestBody().readAllBytes());
        exchange.sendResponseHeaders(204, -1);
      } else {
        exchange.sendResponseHeaders(200, files.get(path).length);
        exchange.getResponseBody().write(files.get(path));
      }
    }
  }
}

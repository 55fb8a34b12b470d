package io.heraldmq.conformance.web;

import static io.heraldmq.conformance.web.WebBroker.PATIENCE_MILLIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.command.ActiveMQBlobMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlobStoreTest {
  @TempDir Path folder;

  @Test
  void stockClientUploadsDownloadsAndDeletesWithinTheQuota() throws Exception {
    var content = new byte[20 << 20];
    new Random(1).nextBytes(content);
    try (var broker = new WebBroker(folder, "blobStoreLimit='24 mb'", "")) {
      String url = "%s?jms.blobTransferPolicy.uploadUrl=%s/fileserver/";
      var factory =
          new ActiveMQConnectionFactory(url.formatted(broker.connector(0), broker.port.url()));
      var session = (ActiveMQSession) broker.session(factory);
      Queue queue = session.createQueue("files");
      var producer = session.createProducer(queue);
      producer.send(session.createBlobMessage(new ByteArrayInputStream(content)));
      assertThatThrownBy(
              () -> producer.send(session.createBlobMessage(new ByteArrayInputStream(content))))
          .isInstanceOf(JMSException.class);

      var got = (ActiveMQBlobMessage) session.createConsumer(queue).receive(PATIENCE_MILLIS);
      try (InputStream download = got.getInputStream()) {
        assertThat(Arrays.mismatch(download.readAllBytes(), content)).isEqualTo(-1);
      }
      got.deleteFile();
      WebBroker.await(() -> files(broker).isEmpty());
      producer.send(session.createBlobMessage(new ByteArrayInputStream(content)));
    }
  }

  @Test
  void blobStaysInItsFolderIsNoPageAndOutlastsARestart() throws Exception {
    String path = "/fileserver/..%2F..%2Fpage.html";
    String page = "<script>" + "x".repeat(30_000);
    try (var broker = new WebBroker(folder, "", "")) {
      assertThat(put(broker, path, page)).isEqualTo(201);
      assertThat(put(broker, path, "other")).isEqualTo(409);
      assertThat(files(broker)).hasSize(1);
      assertThat(broker.get("/fileserver/..%2Fhttp-url").statusCode()).isEqualTo(404);
    }
    try (var broker = new WebBroker(folder, "blobStoreLimit='50 kb'", "")) {
      var got = broker.get(path);
      assertThat(got.body()).isEqualTo(page);
      assertThat(got.headers().map())
          .containsEntry("content-type", List.of("application/octet-stream"))
          .containsEntry("content-disposition", List.of("attachment"))
          .containsEntry("x-content-type-options", List.of("nosniff"));
      assertThat(put(broker, "/fileserver/second", page)).isEqualTo(507);
    }
  }

  @Test
  void uploadGoesToDiskAsItArrivesAndLeavesNothingIfCutOff() throws Exception {
    try (var broker = new WebBroker(folder, "", "")) {
      URI url = URI.create(broker.port.url());
      try (var socket = new Socket(url.getHost(), url.getPort())) {
        String head =
            "PUT /fileserver/cut HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n";
        socket.getOutputStream().write((head + "half").getBytes(UTF_8));
        WebBroker.await(() -> files(broker).stream().anyMatch(file -> file.toFile().length() == 4));
        assertThat(broker.get("/fileserver/cut").statusCode()).isEqualTo(404);
      }
      WebBroker.await(() -> files(broker).isEmpty());
    }
  }

  private static int put(WebBroker broker, String path, String body) {
    return broker.begin("PUT", path, body).join().statusCode();
  }

  private static List<Path> files(WebBroker broker) throws Exception {
    Path blobs = broker.config.storeFolder().resolve("blobs");
    try (Stream<Path> files = Files.exists(blobs) ? Files.list(blobs) : Stream.empty()) {
      return files.toList();
    }
  }
}

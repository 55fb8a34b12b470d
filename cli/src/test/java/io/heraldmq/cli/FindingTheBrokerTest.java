package io.heraldmq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.server.HttpUrlFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingTheBrokerTest {
  @TempDir static Path folder;
  private static LiveBroker herald;

  private final LiveBroker.User ann = new LiveBroker.User();

  @BeforeAll
  static void start() throws Exception {
    herald =
        new LiveBroker(
            folder,
            """
            <plugins><simpleAuthenticationPlugin><users>
              <authenticationUser username='ann' password='sé:cret' groups='admins'/>
              <authenticationUser username='bob' password='other' groups='users'/>
            </users></simpleAuthenticationPlugin></plugins>
            """);
  }

  @AfterAll
  static void stop() {
    herald.close();
  }

  @Test
  void theLoginComesFromTheEnvironmentAFileOrTheKeyboard() throws IOException {
    Path file =
        Files.writeString(folder.resolve("password"), Character.toString(0xFEFF) + "sé:cret\r\n");
    herald.run("status", "--user=ann", "--password-file=" + file).exits(0);

    ann.answer = "sé:cret";
    herald.run(ann, "send", "orders", "hello", "--user=ann").exits(0);
    assertThat(ann.prompts).containsExactly("Password for ann: ");

    ann.answer = null;
    ann.environment =
        Map.of("HERALD_URL", herald.port.url(), "HERALD_USER", "ann", "HERALD_PASSWORD", "sé:cret");
    assertThat(ann.run("receive", "orders").exits(0).out().lines()).containsExactly("hello");
    ann.run("queues").exits(0);
  }

  @Test
  void aMissingLoginOrRightHasItsOwnExitCode() {
    assertThat(herald.run("status").exits(5).err()).hasLineCount(1).contains("--user");
    assertThat(herald.run("status", "--user=ann", "--password=wrong").exits(5).err())
        .doesNotContain("wrong");
    herald.run("pause", "orders", "--user=bob", "--password=other").exits(5);
    herald.run("import", "orders", "--user=bob", "--password=other").exits(5);
  }

  @Test
  void theConfigSaysWhereTheStoreIs() {
    herald.run("status", "--config=" + herald.file, "--user=bob", "--password=other").exits(0);
  }

  @Test
  void withNoBrokerOneLineSaysSo(@TempDir Path empty) throws IOException {
    assertThat(ann.run("queues", "--data=" + empty).exits(4).err())
        .hasLineCount(1)
        .contains("no broker", empty.toString());
    String url;
    try (var closed = new HttpPort(HttpAddress.FREE, herald.config.http().sites(), null)) {
      url = closed.url();
    }
    assertThat(ann.run("queues", "--url=" + url).exits(4).err().lines())
        .containsExactly("herald: no broker is running at " + url);
  }

  @Test
  void theUrlThatAKilledBrokerLeftDoesNotLeadToAnother(@TempDir Path data) throws IOException {
    new HttpUrlFile(Files.createDirectories(data.resolve("kahadb/herald")))
        .write(herald.port.url());
    assertThat(ann.run("status", "--data=" + data, "--user=bob", "--password=other").exits(4).err())
        .contains("has its store in");

    new HttpUrlFile(Files.createDirectories(data.resolve("b/KahaDB/herald")))
        .write(herald.port.url());
    assertThat(ann.run("status", "--data=" + data).exits(2).err()).contains("several brokers");
  }

  @Test
  void aUrlOfTheWrongKindIsExplained() {
    assertThat(ann.run("status", "--url=" + herald.broker.urls().get(0)).exits(2).err())
        .contains("HTTP port");
    assertThat(
            ann.run("status", "--url=" + herald.port.url().replace("//", "//ann:secret@"))
                .exits(2)
                .err())
        .doesNotContain("secret");
    herald.run("status", "--url=" + herald.port.url()).exits(2);
  }

  @Test
  void aBridgeThatIsDownNeedsAttention(@TempDir Path other) throws Exception {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var lonely =
            new LiveBroker(
                other,
                "<networkConnectors><networkConnector name='east' uri='static:(tcp://127.0.0.1:%d)'/></networkConnectors>"
                    .formatted(silent.getLocalPort()))) {
      silent.setSoTimeout(60_000);
      silent.accept().close();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(lonely.run("status").exits(3).out()).containsPattern("east .* down "));
    }
  }
}

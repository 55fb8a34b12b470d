package io.heraldmq.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.heraldmq.conformance.harness.ChildJvm;
import io.heraldmq.conformance.harness.WebStomp;
import io.heraldmq.conformance.security.Certificates;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** As {@code limits.FanOutTest}, but most subscribers reach the leader over the nodes' own TLS. */
class RelayedFanOutTest extends ClusterScenarios {
  private static final int SUBSCRIBERS_FOR_EACH_NODE = 8;

  // Only the full compiler makes TLS quick.
  private static final List<String> LITTLE_DIRECT_MEMORY =
      List.of("env", "_JAVA_OPTIONS=-XX:MaxDirectMemorySize=56m -XX:TieredStopAtLevel=4");

  private final HttpClient http = HttpClient.newHttpClient();
  private final List<ChildJvm> processes = new ArrayList<>();
  private final List<WebStomp> clients = new ArrayList<>();

  @AfterEach
  void noNodeRanOutOfMemory() throws Exception {
    clients.forEach(WebStomp::close);
    for (ChildJvm process : processes) {
      process.discard();
    }
    for (String name : members.names()) {
      assertThat(Files.readString(members.log(name))).doesNotContain("direct buffer memory");
    }
  }

  @Test
  void theLeaderKeepsOneCopyForAllThatOtherNodesRelay() throws Exception {
    new Certificates(home).generate("cluster");
    members.attributes = "keyStore='cluster.p12' keyStorePassword='" + Certificates.PASSWORD + "'";
    members.scheme = "ws";
    for (String name : members.names()) {
      processes.add(
          ChildJvm.heraldUnder(LITTLE_DIRECT_MEMORY, members.config(name), members.log(name)));
    }
    for (String name : members.names()) {
      for (int i = 0; i < SUBSCRIBERS_FOR_EACH_NODE; i++) {
        connect(name).subscribe("/topic/fan");
      }
    }
    List<WebStomp> subscribers = List.copyOf(clients);
    byte[] body = new byte[12_000_000];
    var random = new Random(1);
    for (int i = 0; i < body.length; i++) {
      body[i] = (byte) random.nextInt('a', 'z');
    }

    connect("a").send("/topic/fan", body);

    for (WebStomp subscriber : subscribers) {
      subscriber.expect(body);
    }
  }

  private WebStomp connect(String node) {
    String url = members.url(node).replace("tcp:", "ws:");
    WebStomp client =
        await()
            .dontCatchUncaughtExceptions()
            .ignoreExceptions()
            .pollDelay(Duration.ZERO)
            .atMost(Duration.ofMillis(PATIENCE_MILLIS))
            .until(() -> new WebStomp(http, url), Objects::nonNull);
    clients.add(client);
    return client;
  }
}

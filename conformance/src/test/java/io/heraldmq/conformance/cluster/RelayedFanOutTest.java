package io.heraldmq.conformance.cluster;

import io.heraldmq.conformance.harness.WebStomp;
import io.heraldmq.conformance.security.Certificates;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Most of the subscribers reach the leader over the nodes' own TLS. */
class RelayedFanOutTest extends ClusterScenarios {
  private final HttpClient http = HttpClient.newHttpClient();
  private final List<WebStomp> clients = new ArrayList<>();

  @AfterEach
  void closeClients() {
    clients.forEach(WebStomp::close);
  }

  @Test
  void aBodyThatSocketsShareArrivesWholeThroughEveryNode() throws Exception {
    new Certificates(home).generate("cluster");
    members.attributes = "keyStore='cluster.p12' keyStorePassword='" + Certificates.PASSWORD + "'";
    members.scheme = "ws";
    start("a", "b", "c");
    awaitSettled();
    for (String name : List.of("a", "a", "b", "b", "c", "c")) {
      connect(name).subscribe("/topic/fan");
    }
    List<WebStomp> subscribers = List.copyOf(clients);
    byte[] body = new byte[1_000_000];
    var random = new Random(1);
    for (int i = 0; i < body.length; i++) {
      body[i] = (byte) random.nextInt('a', 'z');
    }

    connect("a").send("/topic/fan", body);

    for (WebStomp subscriber : subscribers) {
      subscriber.expect(body);
    }
  }

  private WebStomp connect(String node) throws Exception {
    var client = new WebStomp(http, members.url(node).replace("tcp:", "ws:"));
    clients.add(client);
    return client;
  }
}

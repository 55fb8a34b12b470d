package io.heraldmq.conformance.stomp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Scenarios on a broker with a STOMP connector. Each gets fresh destinations, spelt for STOMP. */
abstract class StompScenarios extends SharedBrokerScenarios {
  private final List<StompClient> clients = new ArrayList<>();

  @Override
  protected void configure() {
    broker.alsoServe("stomp");
  }

  @AfterEach
  void closeStompClients() throws IOException {
    for (StompClient client : clients) {
      client.close();
    }
    clients.clear();
  }

  String queue() {
    return "/queue/" + name;
  }

  String topic() {
    return "/topic/" + name;
  }

  /** A socket on which nothing has been said yet. */
  StompClient open() throws IOException {
    var client = new StompClient(broker.port("stomp"));
    clients.add(client);
    return client;
  }

  StompClient connect(String... headers) throws Exception {
    return connectAs("1.2", headers);
  }

  StompClient connectAs(String version, String... headers) throws Exception {
    StompClient client = open();
    Frame reply =
        client.ask("CONNECT", StompClient.with(headers, "accept-version:" + version, "host:h"));
    assertEquals("CONNECTED", reply.command(), reply::toString);
    assertEquals(version, reply.header("version"));
    return client;
  }

  /** A new connection with one subscription, whose id is "s". */
  StompClient subscriber(String destination, String... headers) throws Exception {
    StompClient client = connect();
    client.subscribe("s", destination, headers);
    return client;
  }

  void fillQueue(String... bodies) throws Exception {
    StompClient sender = connect();
    for (String body : bodies) {
      sender.send(queue(), body, "persistent:true");
    }
  }
}

package io.heraldmq.conformance.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.admin.ApiClient;
import io.heraldmq.conformance.harness.Broker;
import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What operators see of a bridge. */
@Tag("classic-fails")
class WatchingTest extends NetworkScenarios {
  @Test
  void aBridgeShowsWhileItForwardsAndAfterItBreaks() throws Exception {
    Broker from = near("from").withHttp();
    Broker to = near("to");
    to.start();
    ApiClient api;
    try (var relay = new Relay(to.port())) {
      from.children(bridgeTo(relay.url(), "", "")).start();
      api = apiOf(from);
      api.succeed("PUT", "/traced/" + name, "");
      var remote = consume(to, queue);
      send(at(from), queue, "confirmed");
      String id = expect(remote, "confirmed").getJMSMessageID();
      await("it is counted", () -> bridgeIn(api).get("forwarded").asLong() == 1);
      assertTrue(bridgeIn(api).get("connected").asBoolean());
      assertEquals("to", bridgeIn(api).get("remoteBrokerName").asString());
      assertThat(api.get("/trace?id=" + id).get("steps").findValuesAsString("text"))
          .endsWith("Forwarded to broker to");

      relay.loseReplies();
      send(at(from), queue, "unconfirmed");
      expect(remote, "unconfirmed");
    }
    await("it is down", () -> !bridgeIn(api).get("connected").asBoolean());
    send(at(from), queue, "waiting");

    assertEquals(1, bridgeIn(api).get("inDoubt").asLong());
    assertFalse(bridgeIn(api).get("problem").isNull());
    assertThat(causes(api)).startsWith("BRIDGE_DOWN", "IN_DOUBT");
  }

  @Test
  void whyNamesTheWayToReleaseMessagesInDoubtAndTheReleaseOutlastsARestart() throws Exception {
    Broker from = near("from").withHttp();
    Broker to = near("to").attributes("brokerId='gone'");
    to.start();
    try (var relay = new Relay(to.port())) {
      from.children(bridgeTo(relay.url(), "", "")).start();
      var remote = consume(to, queue);
      awaitDemand(from, queue, 1);
      relay.loseReplies();
      send(at(from), queue, "unconfirmed");
      expect(remote, "unconfirmed");
    }
    ApiClient api = apiOf(from);
    await("it is in doubt", () -> causes(api).contains("IN_DOUBT"));
    assertThat(api.get("/queues/" + name + "/why").toString())
        .contains("/api/v1/bridges/release", "to broker gone");

    assertEquals(404, api.call("POST", "/bridges/release", "{`brokerId`:`other`}").status());
    api.post("/bridges/release", "{`brokerId`:`gone`}");
    from.disconnectAll();
    from.stop();
    from.start();
    assertTrue(expect(consume(from, queue), "unconfirmed").getJMSRedelivered());
  }

  @Test
  void aFullReceiverHoldsTheBridgeUpAndThenGetsEverythingInOrder() throws Exception {
    Broker from = near("from").withHttp();
    Broker to = near("to");
    String impatient = "<systemUsage><systemUsage sendFailIfNoSpace='true'/></systemUsage>";
    to.children(
            policies(
                    "<policyEntry queue='>' memoryLimit='10kb'><pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy></policyEntry>")
                + impatient)
        .start();
    String push =
        "<staticallyIncludedDestinations><queue physicalName='>'/></staticallyIncludedDestinations>";
    from.children(bridgeTo(to.url(), "", push)).start();
    ApiClient api = apiOf(from);
    Session sender = at(from);
    for (String number : numbers(0, 200)) {
      sender.createProducer(queue).send(text(sender, number), DeliveryMode.NON_PERSISTENT, 4, 0);
    }

    await("why names the bridge", () -> causes(api).contains("BRIDGE_BLOCKED"));
    expect(consume(to, queue), numbers(0, 200));
  }

  @Test
  void aMessageThatHasUsedUpItsTtlIsOutOfReach() throws Exception {
    Broker first = near("first");
    Broker second = near("second").withHttp();
    Broker third = near("third");
    third.start();
    second.children(bridgeTo(third.url(), "", "")).start();
    first.children(bridgeTo(second.url(), "consumerTTL='2' messageTTL='1'", "")).start();
    ApiClient api = apiOf(second);
    var consumer = consume(third, queue);
    awaitDemand(first, queue, 1);
    send(at(first), queue, "one hop only");

    await("why names the TTL", () -> causes(api).contains("OUT_OF_REACH"));
    expectNothing(consumer);
  }

  private static ApiClient apiOf(Broker where) {
    var api = new ApiClient(where.httpUrl());
    await("the broker is ready", api::isReady);
    return api;
  }

  private static JsonNode bridgeIn(ApiClient api) throws Exception {
    return api.get("/bridges").at("/items/0");
  }

  private List<String> causes(ApiClient api) throws Exception {
    return api.get("/queues/" + name + "/why").get("causes").findValuesAsString("kind");
  }
}

package io.heraldmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.admin.json.Json;
import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.protocols.http.Response;
import io.heraldmq.protocols.http.Route;
import io.heraldmq.server.BrokerHttp;
import io.heraldmq.server.Cluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a port that answers as a follower does, beside a real broker as its leader. */
class ClusterCommandsTest {
  @TempDir static Path folder;
  private static LiveBroker leader;
  private static HttpPort follower;
  private static volatile Cluster.View view;
  private static volatile String removed = "";

  @BeforeAll
  static void start() throws Exception {
    leader = new LiveBroker(folder, "");
    follower = BrokerHttp.open(leader.config, HttpAddress.FREE);
    var router = follower.router();
    router.add(
        Route.readOnly("/api/v1/*", call -> call.respond(Response.text(503, "standby")).join()));
    router.add(
        Route.readOnly(
            "/api/v1/cluster",
            call -> call.respond(Response.of(200, "application/json", Json.write(view))).join()));
    router.add(
        new Route(
            "DELETE",
            "/api/v1/cluster/nodes/{name}",
            call -> {
              removed = call.request().pathValue("name");
              call.respond(Response.empty(204)).join();
            }));
  }

  @AfterAll
  static void stop() {
    follower.close();
    leader.close();
  }

  @Test
  void statusShowsMembersLeadersLagAndShards() {
    see("a", "127.0.0.1:7001");
    assertThat(run("cluster", "status").exits(0).out())
        .contains("is available", leader.port.url(), "b follower (lag 12)")
        .containsPattern("orders +0 +1,234");
    see(null, "127.0.0.1:7001");
    assertThat(run("cluster", "status").exits(3).out()).contains("NOT available");
    assertThat(run("queues").exits(4).err()).contains("no leader");
  }

  @Test
  void otherCommandsGoOnToALeaderOnThisMachineOnly() {
    see("a", "127.0.0.1:7001");
    assertThat(run("status").exits(0).out()).contains(leader.port.url());
    see("a", "elsewhere.invalid:7001");
    assertThat(run("status").exits(4).err())
        .contains("use --url " + leader.port.url() + " on its machine");
  }

  @Test
  void removeNeedsAKnownNodeAndAYes() {
    see("a", "127.0.0.1:7001");
    run("cluster", "remove", "c", "--yes").exits(6);
    run("cluster", "remove", "b").exits(2);
    assertThat(removed).isEmpty();
    run("cluster", "remove", "b", "--yes").exits(0);
    assertThat(removed).isEqualTo("b");
  }

  @Test
  void aSingleBrokerIsNoCluster() {
    assertThat(leader.run("cluster", "status").exits(1).err()).contains("not in a cluster");
  }

  private static void see(@Nullable String leading, String addressOfA) {
    var copies =
        List.of(
            new Cluster.CopyView("a", "leader", 0L), new Cluster.CopyView("b", "follower", 12L));
    view =
        new Cluster.View(
            "b",
            leading != null,
            false,
            List.of(
                new Cluster.NodeView(
                    "a", addressOfA, true, false, List.of(), leader.port.url(), null),
                new Cluster.NodeView(
                    "b", "127.0.0.1:7002", true, false, List.of(), follower.url(), null)),
            List.of(new Cluster.GroupView(0, leading, 3, copies)),
            List.of(new Cluster.ShardView("orders", 0, 1_234)));
  }

  private static LiveBroker.Outcome run(String... arguments) {
    var user = new LiveBroker.User();
    user.environment = Map.of("HERALD_URL", follower.url());
    return user.run(arguments);
  }
}

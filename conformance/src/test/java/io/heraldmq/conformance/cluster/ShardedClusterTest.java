package io.heraldmq.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.server.Cluster;
import io.heraldmq.server.Cluster.GroupView;
import io.heraldmq.server.Cluster.ShardView;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ShardedClusterTest extends ClusterScenarios {
  @Test
  void shardsSpreadOverTheNodesAndMoveToANewOneWhileTrafficFlows() throws Exception {
    members.attributes = "groups='2'";
    members.children = "<shardedQueue name='orders'/>";
    start("a", "b", "c");
    Cluster.View three = awaitSettled();
    assertThat(three.groups()).extracting(GroupView::leader).doesNotHaveDuplicates();
    send("c", "plain", 1, 5, 10);

    members.add("d");
    start("d");
    int sent = 0;
    for (int round = 0; round < 3_000 && !holdsAGroup(nodes.get("d").view()); round++) {
      send("b", "orders", sent + 1, sent += 20, 10);
    }
    awaitSettled();
    send("d", "orders", sent + 1, sent += 20, 10);
    long total = sent;
    awaitView(
        view ->
            view.shards().stream().filter(shard -> shard.messages() > 0).count() == 2
                && view.shards().stream().mapToLong(ShardView::messages).sum() == total);

    List<Integer> received = receive("a", "orders", sent);
    assertThat(received).containsExactlyInAnyOrderElementsOf(numbers(1, sent));
    assertThat(received.stream().collect(Collectors.groupingBy(number -> number % 10)).values())
        .allSatisfy(ofOneKey -> assertThat(ofOneKey).isSorted());
    assertThat(receive("d", "plain", 5)).isEqualTo(numbers(1, 5));
  }

  private static boolean holdsAGroup(Cluster.View view) {
    return view.settled()
        && view.groups().stream()
            .flatMap(group -> group.copies().stream())
            .anyMatch(copy -> copy.node().equals("d"));
  }
}

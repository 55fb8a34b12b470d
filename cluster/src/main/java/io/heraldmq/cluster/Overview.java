package io.heraldmq.cluster;

import io.heraldmq.cluster.members.Layout;
import io.heraldmq.cluster.members.NodeStatus;
import io.heraldmq.cluster.members.NodeStatus.GroupStatus;
import io.heraldmq.cluster.members.RosterEntry;
import io.heraldmq.server.Cluster;
import io.heraldmq.server.Cluster.CopyView;
import io.heraldmq.server.Cluster.GroupView;
import io.heraldmq.server.Cluster.NodeView;
import io.heraldmq.server.Cluster.ShardView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts together, for an operator, what the nodes have last said. */
final class Overview {
  private final Node node;
  private final Layout layout;
  private final List<RosterEntry> roster;
  private final Map<String, NodeStatus> statuses = new HashMap<>();
  private final List<ShardView> shards = new ArrayList<>();

  Overview(Node node) {
    this.node = node;
    layout = node.layout();
    roster = node.roster.entries();
    for (RosterEntry entry : roster) {
      String name = entry.member().name();
      NodeStatus status = node.gossip.statusOf(name);
      if (status != null && node.gossip.problemOf(name) == null) {
        statuses.put(name, status);
      }
    }
  }

  Cluster.View view() {
    List<GroupView> groups =
        IntStream.range(0, node.cluster.groups()).mapToObj(this::group).toList();
    boolean available = groups.stream().allMatch(group -> group.leader() != null);
    shards.sort(Comparator.comparing(ShardView::queue));
    return new Cluster.View(
        node.name(),
        available,
        available && groups.stream().allMatch(this::isSettled),
        roster.stream()
            .filter(entry -> !entry.retired() || statuses.containsKey(entry.member().name()))
            .map(this::node)
            .toList(),
        groups,
        shards);
  }

  private NodeView node(RosterEntry entry) {
    String name = entry.member().name();
    NodeStatus status = statuses.get(name);
    return new NodeView(
        name,
        entry.member().raftAddress(),
        status != null,
        entry.retired(),
        status == null ? List.of() : status.urls(),
        status == null || status.httpUrl().isEmpty() ? null : status.httpUrl(),
        status == null ? node.gossip.problemOf(name) : null);
  }

  private GroupView group(int number) {
    NodeStatus heard = node.gossip.leaderOf(number);
    GroupStatus lead = heard == null ? null : copyOn(heard.name(), number);
    String leader = heard == null || lead == null ? null : heard.name();
    Set<String> holders = new TreeSet<>(layout.holdersOf(number));
    statuses.keySet().stream().filter(name -> copyOn(name, number) != null).forEach(holders::add);
    if (lead != null) {
      holders.addAll(lead.voters());
      lead.depths().forEach((queue, depth) -> shards.add(new ShardView(queue, number, depth)));
    }
    List<CopyView> copies = new ArrayList<>();
    long term = 0;
    for (String name : holders) {
      GroupStatus copy = copyOn(name, number);
      Long lag =
          copy == null || lead == null
              ? null
              : Long.valueOf(Math.max(0, lead.appliedIndex() - copy.appliedIndex()));
      copies.add(
          new CopyView(name, name.equals(leader) ? "leader" : stateOf(name, number, lead), lag));
      term = Math.max(term, copy == null ? 0 : copy.term());
    }
    return new GroupView(number, leader, term, copies);
  }

  private String stateOf(String name, int group, @Nullable GroupStatus lead) {
    if (!statuses.containsKey(name)) {
      return "down";
    } else if (!layout.holdersOf(group).contains(name)) {
      return "leaving";
    }
    boolean votes = copyOn(name, group) != null && (lead == null || lead.voters().contains(name));
    return votes ? "follower" : "joining";
  }

  private boolean isSettled(GroupView group) {
    boolean ledAsPlanned =
        node.cluster.groups() == 1 || layout.leaderOf(group.number()).equals(group.leader());
    return ledAsPlanned
        && layout.holdersOf(group.number()).contains(group.leader())
        && group.copies().stream().allMatch(copy -> copy.state().matches("leader|follower"));
  }

  private @Nullable GroupStatus copyOn(String name, int group) {
    NodeStatus status = statuses.get(name);
    return status == null ? null : status.group(group);
  }
}

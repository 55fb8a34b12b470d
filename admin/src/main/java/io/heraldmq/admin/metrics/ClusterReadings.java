package io.heraldmq.admin.metrics;

import io.heraldmq.server.Cluster;

/** The series of a cluster, as one node sees it. */
final class ClusterReadings {
  private ClusterReadings() {}

  static void read(Cluster.View view, Series series) {
    series.flag("herald_cluster_available", "1 if every group has a leader", view.available());
    series.flag("herald_cluster_settled", "1 if every copy is up and in place", view.settled());
    for (Cluster.NodeView node : view.nodes()) {
      if (!node.retired()) {
        series.flag(
            "herald_cluster_node_up", "1 if it is heard from", node.up(), "node", node.name());
      }
    }
    for (Cluster.GroupView group : view.groups()) {
      String number = String.valueOf(group.number());
      boolean leads = view.node().equals(group.leader());
      series.flag("herald_cluster_leader", "1 if this node leads", leads, "group", number);
      series.set("herald_cluster_term", "Rises with each election", group.term(), "group", number);
      for (Cluster.CopyView copy : group.copies()) {
        if (copy.lag() != null) {
          String[] labels = {"group", number, "node", copy.node()};
          series.set("herald_cluster_lag_entries", "Entries behind the leader", copy.lag(), labels);
        }
      }
    }
    for (Cluster.ShardView shard : view.shards()) {
      String[] labels = {"queue", shard.queue(), "group", String.valueOf(shard.group())};
      series.set("herald_cluster_shard_messages", "Messages in a shard", shard.messages(), labels);
    }
  }
}

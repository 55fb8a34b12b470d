package io.heraldmq.cluster;

import static java.util.Objects.requireNonNull;

import io.heraldmq.cluster.members.NodeStatus;
import io.heraldmq.cluster.members.Roster;
import io.heraldmq.cluster.members.RosterEntry;
import io.heraldmq.cluster.raft.GroupFolder;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ClusterConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Begins the groups that no node has. Only the first member does so, and only when every other
 * member says that it has none, so a node that has lost its disk never starts a second cluster.
 */
final class Founder {
  private static final Logger LOG = LoggerFactory.getLogger(Founder.class);

  private final Node node;
  private String lastObstacle = "";

  Founder(Node node) {
    this.node = node;
  }

  static void checkForSingleStore(BrokerConfig config) throws IOException {
    if (!isFounder(requireNonNull(config.cluster()))
        && !GroupFolder.singleStoreIn(config.storeFolder()).isEmpty()) {
      throw new IOException(
          "it has a single broker's data. To seed a new cluster with that, make this node the"
              + " first <member> on every node. Otherwise give it an empty folder.");
    }
  }

  void foundMissingGroups() throws IOException {
    if (!isFounder(node.cluster)) {
      return;
    }
    List<NodeStatus> statuses = new ArrayList<>();
    String obstacle = null;
    List<RosterEntry> known = node.roster.entries();
    for (RosterEntry entry : known) {
      NodeStatus status = node.gossip.statusOf(entry.member().name());
      if (status != null) {
        statuses.add(status);
      }
      if (!entry.retired() && obstacle == null) {
        obstacle = obstacleIn(entry.member().name(), status);
      }
    }
    if (!known.equals(node.roster.entries())) {
      // Those statuses have just told of other nodes, which may hold the groups.
      return;
    }
    List<Integer> missing =
        IntStream.range(0, node.cluster.groups())
            .filter(group -> node.groups.find(group) == null)
            .filter(group -> statuses.stream().allMatch(status -> status.group(group) == null))
            .boxed()
            .toList();
    List<Path> seed = GroupFolder.singleStoreIn(node.config.storeFolder());
    if (!seed.isEmpty() && !missing.contains(0)) {
      throw new IOException(
          "%s has a single broker's data, and the cluster has data of its own. Give this node an empty folder."
              .formatted(node.config.storeFolder()));
    }
    if (!missing.isEmpty() && obstacle == null) {
      found(missing, seed);
    } else if (!missing.isEmpty() && !lastObstacle.equals(obstacle)) {
      lastObstacle = requireNonNull(obstacle);
      LOG.info(
          "No node that is up has group {}. It can be made only when {}.",
          missing.get(0),
          obstacle);
    }
  }

  private void found(List<Integer> groups, List<Path> seed) throws IOException {
    if (node.roster.clusterId() == Roster.NO_CLUSTER) {
      node.roster.joinCluster(new SecureRandom().nextLong() | 1);
      node.roster.save();
    }
    for (int group : groups) {
      boolean seeded = group == 0 && !seed.isEmpty();
      LOG.info("Making group {}, {}", group, seeded ? "from this broker's data" : "empty");
      node.groups.found(group, seeded ? seed : List.of());
    }
    node.speak(true);
  }

  private @Nullable String obstacleIn(String name, @Nullable NodeStatus status) {
    if (status == null) {
      return "node " + name + " is up";
    } else if (!status.founder().equals(node.name())) {
      return "node " + name + " has the same first <member>";
    } else if (status.groupCount() != node.cluster.groups()) {
      return "node " + name + " has the same number of groups in its config";
    }
    return null;
  }

  private static boolean isFounder(ClusterConfig cluster) {
    return cluster.members().get(0).equals(cluster.self());
  }
}

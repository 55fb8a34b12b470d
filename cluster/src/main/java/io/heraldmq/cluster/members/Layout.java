package io.heraldmq.cluster.members;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Which nodes should hold and lead each group. Every node works it out alike from the roster. It
 * deals the groups out again for each node in turn, so a new one takes its share and nothing else
 * moves.
 */
public final class Layout {
  private final List<List<String>> holders = new ArrayList<>();
  private final List<String> leaders = new ArrayList<>();

  /** The nodes are given oldest first. */
  public Layout(List<String> nodes, int groups, int replicas) {
    int founders = Math.min(replicas, nodes.size());
    for (int group = 0; group < groups; group++) {
      holders.add(new ArrayList<>(nodes.subList(0, founders)));
    }
    for (int next = founders; next < nodes.size(); next++) {
      takeShare(nodes.get(next), nodes.subList(0, next));
    }
    for (List<String> candidates : holders) {
      leaders.add(
          Collections.min(
              candidates, Comparator.comparingInt(node -> Collections.frequency(leaders, node))));
    }
  }

  public List<String> holdersOf(int group) {
    return Collections.unmodifiableList(holders.get(group));
  }

  public String leaderOf(int group) {
    return leaders.get(group);
  }

  private void takeShare(String newcomer, List<String> elders) {
    while (true) {
      String busiest = Collections.max(elders, Comparator.comparingLong(this::load));
      if (load(busiest) <= load(newcomer) + 1) {
        return;
      }
      List<String> group =
          holders.stream()
              .filter(nodes -> nodes.contains(busiest) && !nodes.contains(newcomer))
              // The last, so that the first groups stay where clients are used to them.
              .reduce((earlier, later) -> later)
              .orElseThrow();
      group.set(group.indexOf(busiest), newcomer);
    }
  }

  private long load(String node) {
    return holders.stream().filter(nodes -> nodes.contains(node)).count();
  }
}

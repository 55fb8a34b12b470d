package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import io.heraldmq.benchmarks.Sender.Mode;
import java.util.List;

/** Clusters with all their nodes on this machine. */
final class Clusters {
  private static final String QUEUE = "orders";
  private static final int FIRST_PEER_PORT = 17_000;

  private record Work(long cpuNanos, long writtenBytes) {}

  private Clusters() {}

  /** A broker that cannot replicate runs alone. */
  static void replicated(Trial trial) throws Exception {
    if (trial.broker.isHerald()) {
      start(trial, 1);
    } else {
      trial.broker.start();
    }
    Flows.queue(trial, QUEUE, Mode.PIPELINED, 1, 1).run().report(trial);
  }

  /** The same clients whatever the size, connected to the nodes in turn. */
  static void sharded(Trial trial, int groups) throws Exception {
    List<Broker> nodes = start(trial, groups);
    Flow flow = Flows.queue(trial, QUEUE, Mode.PIPELINED, 6, 3).inAnyOrder();
    Thread meter = trial.spawn(() -> reportBusiest(trial, nodes, flow));
    flow.run().report(trial);
    meter.join();
  }

  private static List<Broker> start(Trial trial, int groups) throws Exception {
    List<Broker> nodes = trial.broker.formCluster(trial.options, 3 * groups);
    var members = new StringBuilder();
    int port = FIRST_PEER_PORT;
    for (int i = 0; i < nodes.size(); i++) {
      port = Broker.peerPortFrom(port + 2);
      members.append("<member name='n%d' address='127.0.0.1:%d'/>".formatted(i, port));
    }
    String sharding = groups == 1 ? "" : "<shardedQueue name='" + QUEUE + "'/>";
    for (int i = 0; i < nodes.size(); i++) {
      // Nodes that share two cores keep each other waiting for longer than separate machines do.
      nodes.get(i).networks =
          "<cluster node='n%d' groups='%d' electionTimeout='3000'>%s%s</cluster>"
              .formatted(i, groups, members, sharding);
      nodes.get(i).start();
    }
    while (!trial.broker.clusterStatus().contains("\"settled\":true")) {
      Trial.pause(0.5);
    }
    // Each node hears of the last change within a second.
    Trial.pause(2);
    return nodes;
  }

  private static void reportBusiest(Trial trial, List<Broker> nodes, Flow flow) throws Exception {
    Trial.pause(trial.options.number(Option.WARMUP));
    List<Work> before = nodes.stream().map(Clusters::workOf).toList();
    long first = flow.received();
    Trial.pause(trial.options.number(Option.SECONDS));
    double messages = (double) (flow.received() - first);
    long cpuNanos = 0;
    long writtenBytes = 0;
    for (int i = 0; i < nodes.size(); i++) {
      Work after = workOf(nodes.get(i));
      cpuNanos = Math.max(cpuNanos, after.cpuNanos() - before.get(i).cpuNanos());
      writtenBytes = Math.max(writtenBytes, after.writtenBytes() - before.get(i).writtenBytes());
    }
    trial.report(Metric.BUSIEST_CPU, cpuNanos / 1e3 / messages);
    trial.report(Metric.BUSIEST_DISK, writtenBytes / messages);
  }

  private static Work workOf(Broker node) {
    return new Work(node.ownCpuNanos(), node.writtenBytes());
  }
}

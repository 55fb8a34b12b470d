package io.heraldmq.cli.operate;

import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = {
      "Show the cluster's nodes, leaders, lag and shards.",
      "Exits with 0 if it is available, which means that every group has a leader, and else with 3."
    })
public final class ClusterStatusCommand extends ApiCommand {
  @Override
  Exit run(Whereabouts.Place place, Api api) {
    Answer cluster = viewOf(api);
    if (json) {
      shell.print(cluster.line());
    } else {
      shell.print(headline(cluster));
      printNodes(cluster);
      printGroups(cluster);
      printShards(cluster.list("shards"));
    }
    return Exit.attentionIf(!cluster.flag("available"));
  }

  static Answer viewOf(Api api) {
    return api.find("/cluster")
        .orElseThrow(
            () -> new Failure(Exit.FAILED, "the broker at " + api.url() + " is not in a cluster"));
  }

  private static String headline(Answer cluster) {
    String state;
    if (!cluster.flag("available")) {
      state = "NOT available: a group has no leader";
    } else if (cluster.flag("settled")) {
      state = "available, and every copy is in place";
    } else {
      state = "available, but not every copy is up and in place";
    }
    return "As node " + cluster.text("node") + " sees it, the cluster is " + state + ".";
  }

  private void printNodes(Answer cluster) {
    var table = new Table(shell, "NODE", "STATE", "ADDRESS", "HTTP", "CLIENTS", "PROBLEM");
    for (Answer node : cluster.list("nodes")) {
      table.add(
          node.text("name"),
          Words.joined(", ", node.flag("up") ? "up" : "down", node.flags("retired")),
          node.text("address"),
          node.has("httpUrl") ? node.text("httpUrl") : "-",
          node.list("urls").stream().map(Answer::text).collect(Collectors.joining(" ")),
          node.text("problem"));
    }
    shell.print("");
    table.print();
  }

  private void printGroups(Answer cluster) {
    var table = new Table(shell, ">GROUP", "LEADER", ">TERM", "COPIES");
    for (Answer group : cluster.list("groups")) {
      table.add(
          group.text("number"),
          group.has("leader") ? group.text("leader") : "none",
          group.text("term"),
          group.list("copies").stream()
              .map(ClusterStatusCommand::copy)
              .collect(Collectors.joining(", ")));
    }
    shell.print("");
    table.print();
  }

  private static String copy(Answer copy) {
    boolean follows = copy.has("lag") && !copy.text("state").equals("leader");
    return copy.text("node")
        + " "
        + copy.text("state")
        + (follows ? " (lag " + copy.count("lag") + ")" : "");
  }

  private void printShards(List<Answer> shards) {
    if (!shards.isEmpty()) {
      var table = new Table(shell, "SHARDED QUEUE", ">GROUP", ">MESSAGES");
      shards.forEach(
          shard -> table.add(shard.text("queue"), shard.text("group"), shard.count("messages")));
      shell.print("");
      table.print();
    }
  }
}

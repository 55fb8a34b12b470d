package io.heraldmq.cli.operate;

import io.heraldmq.admin.json.Json;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "remove", description = "Have a node's groups move to the other nodes, for good.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class ClusterRemoveCommand extends ApiCommand {
  @Parameters(paramLabel = "NODE", description = "The name of the node.")
  private String node;

  @Mixin private Confirmation confirmation;

  @Override
  Exit run(Whereabouts.Place place, Api api) {
    Answer cluster = ClusterStatusCommand.viewOf(api);
    List<String> names = cluster.list("nodes").stream().map(each -> each.text("name")).toList();
    if (!names.contains(node)) {
      throw new Failure(
          Exit.NOT_FOUND, "there is no node " + node + ", only " + String.join(", ", names));
    }
    confirmation.require(
        shell, "remove node %s from the cluster at %s for good".formatted(node, api.url()));
    api.change("DELETE", "/cluster/nodes/" + Api.encode(node));
    return conclude(
        Json.object().put("node", node).put("retired", true),
        "Node " + node + " is retired. Stop it once herald cluster status shows it in no group.");
  }
}

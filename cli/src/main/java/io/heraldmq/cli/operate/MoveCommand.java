package io.heraldmq.cli.operate;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "move", description = "Move or copy messages to the end of another queue.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class MoveCommand extends BrokerCommand {
  @Parameters(index = "0", paramLabel = "FROM", description = "The queue that has them.")
  private String from;

  @Parameters(index = "1", paramLabel = "TO", description = "It is created if need be.")
  private String to;

  @Option(names = "--copy", description = "Leave them where they are. The copies get new IDs.")
  private boolean copy;

  @Mixin private Choice choice;

  @Override
  Exit run(Serving broker) {
    return new JobWatch(broker.api(), shell, json)
        .run(
            Api.queue(from) + (copy ? "/copy" : "/move"),
            choice.json().put("to", to),
            copy ? "Copied" : "Moved",
            "from " + from + " to " + to);
  }
}

package io.heraldmq.cli.operate;

import picocli.CommandLine.Command;

@Command(name = "topics", description = "List the topics.")
public final class TopicsCommand extends DestinationsCommand {
  @Override
  Exit run(Serving broker) {
    return list(broker.api(), "topics", "TOPIC");
  }
}

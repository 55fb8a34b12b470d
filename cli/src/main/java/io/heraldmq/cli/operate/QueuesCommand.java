package io.heraldmq.cli.operate;

import picocli.CommandLine.Command;

@Command(name = "queues", description = "List the queues.")
public final class QueuesCommand extends DestinationsCommand {
  @Override
  Exit run(Serving broker) {
    return list(broker.api(), "queues", "QUEUE");
  }
}

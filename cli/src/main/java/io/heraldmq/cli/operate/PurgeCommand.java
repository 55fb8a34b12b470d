package io.heraldmq.cli.operate;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "purge", description = "Delete a queue's messages, or some of them.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class PurgeCommand extends BrokerCommand {
  @Parameters(paramLabel = "QUEUE", description = "The name of the queue.")
  private String queue;

  @Mixin private Choice choice;
  @Mixin private Confirmation confirmation;

  @Override
  Exit run(Serving broker) {
    broker.requireAdmin();
    String path = Api.queue(queue);
    long size = broker.api().get(path).number("counts/size");
    confirmation.require(
        shell, "delete %s from %s at %s".formatted(choice.among(size), queue, broker.api().url()));
    return new JobWatch(broker.api(), shell, json)
        .run(
            path + (choice.isEverything() ? "/purge" : "/delete"),
            choice.json(),
            "Deleted",
            "from " + queue);
  }
}

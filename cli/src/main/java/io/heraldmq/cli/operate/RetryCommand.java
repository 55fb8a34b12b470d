package io.heraldmq.cli.operate;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "retry", description = "Send dead letters back to where they came from.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class RetryCommand extends BrokerCommand {
  @Parameters(
      paramLabel = "QUEUE",
      defaultValue = "ActiveMQ.DLQ",
      description = "The dead-letter queue. Default: ${DEFAULT-VALUE}")
  private String queue;

  @Mixin private Choice choice;

  @Override
  Exit run(Serving broker) {
    return new JobWatch(broker.api(), shell, json)
        .run(Api.queue(queue) + "/retry", choice.json(), "Retried", "from " + queue);
  }
}

package io.heraldmq.cli.operate;

import io.heraldmq.admin.json.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "pause", description = "Have a queue keep its messages from consumers.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class PauseCommand extends BrokerCommand {
  @Parameters(paramLabel = "QUEUE", description = "The name of the queue.")
  private String queue;

  @Override
  Exit run(Serving broker) {
    broker.api().change("POST", Api.queue(queue) + "/pause");
    return conclude(
        Json.object().put("queue", queue).put("paused", true),
        "Paused " + queue + ". It takes messages in, and gives none out until you resume it.");
  }
}

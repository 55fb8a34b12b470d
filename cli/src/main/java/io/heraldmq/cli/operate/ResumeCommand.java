package io.heraldmq.cli.operate;

import io.heraldmq.admin.json.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resume", description = "Have a paused queue deliver again.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class ResumeCommand extends BrokerCommand {
  @Parameters(paramLabel = "QUEUE", description = "The name of the queue.")
  private String queue;

  @Override
  Exit run(Serving broker) {
    broker.api().change("POST", Api.queue(queue) + "/resume");
    return conclude(
        Json.object().put("queue", queue).put("paused", false), "Resumed " + queue + ".");
  }
}

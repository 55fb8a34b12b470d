package io.heraldmq.cli.operate;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "why",
    description = {"Say why a queue is not moving.", "Exits with 3 if something holds it up."})
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class WhyCommand extends BrokerCommand {
  @Parameters(paramLabel = "QUEUE", description = "The name of the queue.")
  private String queue;

  @Override
  Exit run(Serving broker) {
    Answer diagnosis = broker.api().get(Api.queue(queue) + "/why");
    List<Answer> causes = diagnosis.list("causes");
    shell.print(json ? diagnosis.line() : diagnosis.text("summary"));
    if (!json) {
      causes.forEach(cause -> print(cause, diagnosis.text("summary")));
    }
    return Exit.attentionIf(!causes.isEmpty());
  }

  private void print(Answer cause, String summary) {
    if (!cause.text("text").equals(summary)) {
      shell.print("");
      shell.print(cause.text("text"));
    }
    cause.list("evidence").forEach(fact -> shell.print("  - " + fact.text()));
    shell.print("  What to do: " + cause.text("remedy"));
  }
}

package io.heraldmq.cli;

import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = {
      "Print a completion script for bash or zsh.",
      "Use it with: source <(herald completion)"
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
final class CompletionCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    out.print(AutoComplete.bash("herald", Herald.commandLine()));
    out.flush();
  }
}

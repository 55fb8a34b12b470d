package io.heraldmq.cli.operate;

import picocli.CommandLine.Option;

/** The question before what destroys. */
final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Go ahead without asking.")
  private boolean yes;

  /** The deed is the rest of a sentence that starts "This would". */
  void require(Shell shell, String deed) {
    if (yes) {
      return;
    } else if (!shell.hasTerminal()) {
      throw Failure.usage("this would " + deed + "; give --yes to go ahead");
    }
    String answer = shell.ask("This would " + deed + ". Go ahead? [y/N] ", false);
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new Failure(Exit.FAILED, "nothing was changed");
    }
  }
}

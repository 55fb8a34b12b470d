package io.heraldmq.cli;

import io.heraldmq.server.ReloadOutcome;
import io.heraldmq.server.ReloadRequests;
import io.heraldmq.server.config.ConfigReport;
import io.heraldmq.server.config.StorePlace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "reload",
    description = {
      "Have a running broker reload its policies, users and grants.",
      "Give the --config and --data that it was started with."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:Reloaded.",
      "1:Refused; the old settings stay in force.",
      "3:Reloaded, but other changes need a restart.",
      "4:No broker answered."
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
final class ReloadCommand implements Callable<Integer> {
  private static final int REFUSED = 1;
  private static final int RESTART_NEEDED = 3;
  private static final int NO_ANSWER = 4;
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  @Spec private CommandSpec spec;
  @Mixin private DataOption data;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      required = true,
      description = "The activemq.xml.")
  private Path file;

  /** Only the broker judges the file, since it may have variables and rights that this lacks. */
  @Override
  public Integer call() throws InterruptedException {
    ConfigReport report = data.reader().read(file);
    if (report.store().isEmpty()) {
      report.findings().stream()
          .filter(finding -> finding.verdict().stopsTheStart())
          .forEach(finding -> complain(finding.textIn(file)));
      return REFUSED;
    }
    StorePlace store = report.store().get();
    try {
      Optional<ReloadOutcome> outcome = ask(store);
      if (outcome.isPresent()) {
        return report(outcome.get());
      }
      complain("herald: no broker answered in " + store.folder() + "; check --config and --data");
    } catch (IOException e) {
      complain("herald: cannot leave a request in " + store.folder() + ": " + e);
    }
    return NO_ANSWER;
  }

  private static Optional<ReloadOutcome> ask(StorePlace store)
      throws IOException, InterruptedException {
    if (!store.persistent()) {
      Files.createDirectories(store.folder());
    }
    return Files.notExists(store.folder())
        ? Optional.empty()
        : new ReloadRequests(store.folder()).ask(PATIENCE);
  }

  private int report(ReloadOutcome outcome) {
    int exitCode =
        switch (outcome.kind()) {
          case APPLIED -> 0;
          case RESTART_NEEDED -> RESTART_NEEDED;
          case REFUSED -> REFUSED;
        };
    (exitCode == REFUSED ? spec.commandLine().getErr() : spec.commandLine().getOut())
        .println(OneLine.of(outcome.text()));
    return exitCode;
  }

  private void complain(String line) {
    spec.commandLine().getErr().println(OneLine.of(line));
  }
}

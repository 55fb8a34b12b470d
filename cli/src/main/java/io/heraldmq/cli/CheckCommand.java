package io.heraldmq.cli;

import static java.util.stream.Collectors.joining;

import io.heraldmq.cluster.Node;
import io.heraldmq.server.StartException;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConfigReport;
import io.heraldmq.server.config.ConnectorConfig;
import io.heraldmq.server.config.tree.Finding;
import io.heraldmq.server.config.tree.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = {
      "Say what Herald makes of each setting in an activemq.xml.",
      "Opens no port and writes no file. Exits with 0 if Herald would start."
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private DataOption data;

  @Parameters(paramLabel = "FILE", description = "The activemq.xml.")
  private Path file;

  @Override
  public Integer call() {
    ConfigReport report = data.reader().read(file);
    list(report, Verdict.HONOURED, "Honoured");
    list(report, Verdict.NOT_NEEDED, "Not needed");
    list(report, Verdict.WARNED, "Unsupported, with a warning");
    list(report, Verdict.REFUSED, "Unsupported, and stops the start");
    list(report, Verdict.INVALID, "Errors");
    Optional<BrokerConfig> config = report.config().filter(this::suitsItsCluster);
    print(config.map(CheckCommand::summary).orElse("Herald would not start."));
    return config.isPresent() ? 0 : 1;
  }

  private boolean suitsItsCluster(BrokerConfig config) {
    try {
      if (config.cluster() != null) {
        Node.check(config);
      }
      return true;
    } catch (StartException e) {
      print("Errors:");
      print(file + ": " + e.getMessage());
      print("");
      return false;
    }
  }

  private void list(ConfigReport report, Verdict verdict, String heading) {
    List<Finding> findings =
        report.findings().stream().filter(finding -> finding.verdict() == verdict).toList();
    if (!findings.isEmpty()) {
      print(heading + ":");
      for (Finding finding : findings) {
        print(
            verdict.stopsTheStart()
                ? finding.textIn(file)
                : String.format("%5d  %s", finding.line(), finding.text()));
      }
      print("");
    }
  }

  private static String summary(BrokerConfig config) {
    return "Herald would start, listening on %s, with %s."
        .formatted(
            config.connectors().stream().map(CheckCommand::address).collect(joining(" and ")),
            config.persistent() ? "its store in " + config.storeFolder() : "no lasting store");
  }

  private static String address(ConnectorConfig connector) {
    String host = connector.host().contains(":") ? "[" + connector.host() + "]" : connector.host();
    return connector.scheme() + "://" + host + ":" + connector.port();
  }

  private void print(String line) {
    spec.commandLine().getOut().println(OneLine.of(line));
  }
}

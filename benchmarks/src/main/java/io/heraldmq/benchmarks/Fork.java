package io.heraldmq.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Trial} in a fresh JVM, so that no broker inherits a warmed-up client. */
final class Fork {
  private static final int LOG_LINES = 12;
  private static final int INTERRUPTED = 130;

  private final List<String> arguments;
  private final int timeoutSeconds;
  private volatile @Nullable Path inUse;

  Fork(List<String> arguments, int timeoutSeconds) {
    this.arguments = arguments;
    this.timeoutSeconds = timeoutSeconds;
  }

  void run(Workload workload, String broker, Outcome outcome) throws Exception {
    Path folder = Files.createTempDirectory("benchmark");
    inUse = folder;
    try {
      List<String> command = new ArrayList<>();
      command.add(Programs.JAVA);
      // The collector with the least CPU cost, since the client competes with the broker.
      command.addAll(List.of("-XX:+UseSerialGC", "-Xms2g", "-Xmx2g", "-Xmn256m"));
      command.addAll(List.of("-cp", System.getProperty("java.class.path")));
      command.add("-D" + Programs.HOME_PROPERTY + "=" + Programs.HOME);
      command.addAll(List.of(Trial.class.getName(), workload.name(), broker, folder.toString()));
      command.addAll(arguments);
      Path report = folder.resolve("report");
      Process trial =
          new ProcessBuilder(command).inheritIO().redirectOutput(report.toFile()).start();
      boolean ended = trial.waitFor(timeoutSeconds, TimeUnit.SECONDS);
      synchronized (this) {
        read(report, outcome);
        if (!ended || trial.exitValue() != 0) {
          outcome.fail(
              ended ? "the client crashed" : "not finished after " + timeoutSeconds + " s");
          printLogTail(broker, folder.resolve(Broker.LOG));
        }
      }
    } finally {
      cleanUp(folder);
    }
  }

  private static void read(Path report, Outcome outcome) throws IOException {
    for (String line : Files.readAllLines(report)) {
      String[] fields = line.split("\t", 2);
      if (fields.length < 2) {
        System.err.println(line);
      } else if (fields[0].equals(Trial.FAILED)) {
        outcome.fail(fields[1]);
      } else {
        outcome.add(Metric.valueOf(fields[0]), Double.parseDouble(fields[1]));
      }
    }
  }

  private static void printLogTail(String broker, Path log) throws IOException {
    if (Files.exists(log)) {
      try (var lines = Files.lines(log, StandardCharsets.ISO_8859_1)) {
        List<String> all = lines.filter(line -> !line.startsWith("\t")).toList();
        all.subList(Math.max(0, all.size() - LOG_LINES), all.size())
            .forEach(line -> System.err.printf("  %s log: %.240s%n", broker, line));
      }
    }
  }

  /** On Ctrl-C. Halts with the lock held, so that no further trial starts. */
  synchronized void abandon() {
    if (inUse != null) {
      cleanUp(inUse);
      Runtime.getRuntime().halt(INTERRUPTED);
    }
  }

  private synchronized void cleanUp(Path folder) {
    Machine.kill(ProcessHandle.current().descendants());
    Machine.delete(folder);
    inUse = null;
  }
}

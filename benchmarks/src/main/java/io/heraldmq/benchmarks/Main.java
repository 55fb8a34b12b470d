package io.heraldmq.benchmarks;

import static java.util.Objects.requireNonNull;

import io.heraldmq.benchmarks.Options.Option;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Runs each workload on each broker, prints the tables and judges the expectations. */
public final class Main {
  public static void main(String[] args) throws Exception {
    List<String> arguments = List.of(args);
    if (arguments.contains("--help")) {
      printHelp();
      return;
    }
    Options options;
    try {
      options = new Options(arguments);
    } catch (IllegalArgumentException mistake) {
      System.err.println("benchmarks/run: " + mistake.getMessage() + "; see --help");
      System.exit(2);
      return;
    }
    for (String broker : options.brokers()) {
      if (!Programs.build(broker)) {
        System.out.println("FAILED: could not build " + broker);
        System.exit(1);
      }
    }
    System.out.printf(
        "%d cores, Java %s, %s client, %s s warm-up, %s s measured, sync delay %s ms, rounds: %d%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("java.version"),
        options.client(),
        Table.format(options.number(Option.WARMUP)),
        Table.format(options.number(Option.SECONDS)),
        Table.format(options.number(Option.SYNC_DELAY)),
        options.count(Option.ROUNDS));
    Map<Workload, Outcomes> results = new EnumMap<>(Workload.class);
    var fork = new Fork(arguments, options.count(Option.TIMEOUT));
    Runtime.getRuntime().addShutdownHook(new Thread(fork::abandon));
    for (Workload workload : options.workloads) {
      System.out.printf("%n%s: %s%n", workload, workload.meaning);
      Outcomes outcomes = measure(workload, options, fork);
      results.put(workload, outcomes);
      Table.print(options.brokers(), outcomes);
    }
    System.exit(judge(options, results) ? 0 : 1);
  }

  /** Brokers take turns within a round, so that a drifting machine treats them alike. */
  private static Outcomes measure(Workload workload, Options options, Fork fork) throws Exception {
    Outcomes outcomes = new Outcomes();
    for (int round = 0; round < options.count(Option.ROUNDS); round++) {
      for (String broker : options.brokers()) {
        Outcome outcome = outcomes.of(broker);
        if (workload.appliesTo(broker)) {
          fork.run(workload, broker, outcome);
        }
      }
    }
    return outcomes;
  }

  private static boolean judge(Options options, Map<Workload, Outcomes> results) {
    String judged = options.brokers().get(0);
    List<String> met = new ArrayList<>();
    List<String> failed = new ArrayList<>();
    results.forEach(
        (workload, outcomes) -> {
          String failure = outcomes.of(judged).failure();
          if (failure != null) {
            failed.add(workload + ": " + failure);
          }
        });
    for (Expectation expectation : options.expectations) {
      var verdict = expectation.judge(judged, requireNonNull(results.get(expectation.workload())));
      (verdict.met() ? met : failed).add(verdict.line());
    }
    System.out.println();
    if (!met.isEmpty()) {
      System.out.println("met: " + String.join("; ", met));
    }
    if (!failed.isEmpty()) {
      System.out.println("FAILED: " + String.join("; ", failed));
    } else if (met.isEmpty()) {
      System.out.println(judged + " passed every check");
    }
    return failed.isEmpty();
  }

  private static void printHelp() {
    System.out.println("Usage: benchmarks/run [OPTION VALUE]... [WORKLOAD]...\n\nOptions");
    for (Option option : Option.values()) {
      printRow(option.flag(), option.meaning + " (" + option.preset + ")");
    }
    printRow("--expect", "WORKLOAD.METRIC, >= or <=, NUMBER or RATIO*PEER; repeats");
    System.out.println("\nWorkloads");
    for (Workload workload : Workload.values()) {
      printRow(workload, workload.meaning);
    }
    System.out.println("\nMetrics");
    for (Metric metric : Metric.values()) {
      printRow(metric + " " + metric.unit, metric.meaning);
    }
  }

  private static void printRow(Object name, String meaning) {
    System.out.printf("  %-20s %s%n", name, meaning);
  }
}

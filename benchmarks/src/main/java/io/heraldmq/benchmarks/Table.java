package io.heraldmq.benchmarks;

import java.util.List;
import java.util.Locale;

/** Prints one workload: a row for each metric, a column for each broker, then the ratios. */
final class Table {
  private static final String LABEL = "  %-13s %-7s";
  private static final String CELL = "%17s";
  private static final List<Metric> CONDITIONS = List.of(Metric.COMPILING, Metric.NOISE);

  static void print(List<String> brokers, Outcomes outcomes) {
    String judged = brokers.get(0);
    List<String> peers = brokers.subList(1, brokers.size());
    System.out.printf(LABEL, "", "");
    brokers.forEach(broker -> System.out.printf(CELL, broker));
    peers.forEach(peer -> System.out.printf(CELL, judged + "/" + peer));
    System.out.println();

    for (Metric metric : Metric.values()) {
      if (brokers.stream().allMatch(broker -> Double.isNaN(outcomes.of(broker).median(metric)))) {
        continue;
      }
      System.out.printf(LABEL, metric, metric.unit);
      brokers.forEach(broker -> System.out.printf(CELL, cell(outcomes.of(broker), metric)));
      for (String peer : peers) {
        double ratio = outcomes.of(judged).median(metric) / outcomes.of(peer).median(metric);
        boolean counts = outcomes.of(judged).failure() == null && !CONDITIONS.contains(metric);
        System.out.printf(CELL, counts && Double.isFinite(ratio) ? format(ratio) + "x" : "-");
      }
      System.out.println();
    }
    for (String broker : brokers) {
      if (outcomes.of(broker).failure() != null) {
        System.out.println("  " + broker + " FAILED: " + outcomes.of(broker).failure());
      }
    }
  }

  static String format(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "-" : "stall";
    }
    int decimals = value >= 100 || value == Math.rint(value) ? 0 : value >= 10 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }

  private static String cell(Outcome outcome, Metric metric) {
    double spread = outcome.spread(metric);
    return format(outcome.median(metric))
        + (Double.isFinite(spread) ? " ~" + Math.round(spread) + "%" : "");
  }
}

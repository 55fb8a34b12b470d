package io.heraldmq.benchmarks;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One broker's figures on one workload, over all rounds. */
final class Outcome {
  private final Map<Metric, List<Double>> figures = new EnumMap<>(Metric.class);
  private @Nullable String failure;

  void add(Metric metric, double value) {
    figures.computeIfAbsent(metric, unused -> new ArrayList<>()).add(value);
  }

  void fail(String reason) {
    if (failure == null) {
      failure = reason;
    }
  }

  /** The first reason why a round failed, or null. */
  @Nullable String failure() {
    return failure;
  }

  /** NaN where there is no figure. */
  double median(Metric metric) {
    double[] sorted = sorted(metric);
    int count = sorted.length;
    return count == 0 ? Double.NaN : (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
  }

  /** Half the range of the rounds, as a percentage of the median; NaN for a single round. */
  double spread(Metric metric) {
    double[] sorted = sorted(metric);
    int count = sorted.length;
    return count < 2 ? Double.NaN : 50 * (sorted[count - 1] - sorted[0]) / median(metric);
  }

  private double[] sorted(Metric metric) {
    return figures.getOrDefault(metric, List.of()).stream().mapToDouble(x -> x).sorted().toArray();
  }
}

package io.heraldmq.benchmarks;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Latencies from any thread. Only what starts after {@link #begin} counts. */
final class Latency {
  private final Recorder recorder = new Recorder(3);
  private volatile long begun = Long.MAX_VALUE;

  void begin() {
    recorder.reset();
    begun = System.nanoTime();
  }

  void recordSince(long start) {
    // The warm-up records too, so that beginning gives the compiler no new path.
    if (start >= begun || begun == Long.MAX_VALUE) {
      recorder.recordValue(Math.max(0, System.nanoTime() - start));
    }
  }

  /** For times taken from a schedule, which a stalled broker cannot hold back. */
  void reportScheduled(Trial trial, Metric p50, Metric p99, Metric p999) {
    report(trial, recorder.getIntervalHistogram(), p50, p99, p999);
  }

  /** For callers that wait their turn: adds the calls that each slow one held back. */
  void reportCorrected(Trial trial) {
    Histogram measured = recorder.getIntervalHistogram();
    long usual = measured.getValueAtPercentile(50);
    Histogram corrected = measured.copyCorrectedForCoordinatedOmission(usual);
    report(trial, corrected, Metric.P50, Metric.P99, Metric.P999);
  }

  private static void report(Trial trial, Histogram nanos, Metric p50, Metric p99, Metric p999) {
    if (nanos.getTotalCount() > 0) {
      trial.report(p50, nanos.getValueAtPercentile(50) / 1e3);
      trial.report(p99, nanos.getValueAtPercentile(99) / 1e3);
      trial.report(p999, nanos.getValueAtPercentile(99.9) / 1e3);
    }
  }
}

package io.heraldmq.benchmarks;

import java.io.IOException;
import java.util.function.LongSupplier;

/** The counters at one moment or, after {@link #since}, their growth over a span. */
record Reading(
    long nanos,
    long messages,
    long brokerCpu,
    long clientCpu,
    long compiling,
    long syncs,
    long busy,
    long ticks) {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  static Reading take(Trial trial, LongSupplier messages) throws IOException {
    ProcessHandle client = ProcessHandle.current();
    long compiling = trial.broker.compilerNanos() + Machine.compilerNanos(client);
    long brokerCpu = trial.broker.cpuNanos();
    long clientCpu = Machine.cpuNanos(client);
    Machine.Ticks ticks = Machine.ticks();
    return new Reading(
        System.nanoTime(),
        messages.getAsLong(),
        brokerCpu,
        clientCpu,
        compiling,
        trial.broker.syncs.count(),
        ticks.busy(),
        ticks.total());
  }

  /** Watches a running load for some seconds. */
  static Reading over(double seconds, Trial trial, LongSupplier messages) throws Exception {
    Reading start = take(trial, messages);
    Trial.pause(seconds);
    return take(trial, messages).since(start);
  }

  Reading since(Reading start) {
    return combine(start, -1);
  }

  Reading plus(Reading other) {
    return combine(other, 1);
  }

  double rate() {
    return messages * 1e9 / nanos;
  }

  double brokerMicros() {
    return brokerCpu / 1e3 / messages;
  }

  double noise() {
    double own = (double) (brokerCpu + clientCpu) / nanos / CORES;
    return (double) Math.round(100 * Math.max(0, (double) busy / ticks - own));
  }

  void report(Trial trial) {
    trial.report(Metric.RATE, rate());
    trial.report(Metric.BROKER_CPU, brokerMicros());
    if (syncs > 0) {
      trial.report(Metric.PER_SYNC, (double) messages / syncs);
    }
    reportClient(trial);
  }

  void reportClient(Trial trial) {
    trial.report(Metric.CLIENT_CPU, clientCpu / 1e3 / messages);
    trial.report(Metric.CEILING, CORES * 1e9 * messages / clientCpu);
    trial.report(
        Metric.COMPILING, (double) Math.round(100.0 * compiling / (brokerCpu + clientCpu)));
    trial.report(Metric.NOISE, noise());
  }

  private Reading combine(Reading other, int sign) {
    return new Reading(
        nanos + sign * other.nanos,
        messages + sign * other.messages,
        brokerCpu + sign * other.brokerCpu,
        clientCpu + sign * other.clientCpu,
        compiling + sign * other.compiling,
        syncs + sign * other.syncs,
        busy + sign * other.busy,
        ticks + sign * other.ticks);
  }
}

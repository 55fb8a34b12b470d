package io.heraldmq.benchmarks;

import java.util.HashMap;
import java.util.Map;

/** Every broker's outcome on one workload. A broker that has not run has one without figures. */
final class Outcomes {
  private final Map<String, Outcome> byBroker = new HashMap<>();

  Outcome of(String broker) {
    return byBroker.computeIfAbsent(broker, unused -> new Outcome());
  }
}

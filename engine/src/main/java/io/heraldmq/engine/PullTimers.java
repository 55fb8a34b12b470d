package io.heraldmq.engine;

import java.util.LinkedHashMap;
import java.util.Map;

/** Ends the pulls whose time is up. */
final class PullTimers {
  private final Map<Consumer, Long> deadlines = new LinkedHashMap<>();

  void start(Consumer consumer, long deadlineMillis) {
    deadlines.put(consumer, deadlineMillis);
  }

  void cancel(Consumer consumer) {
    deadlines.remove(consumer);
  }

  void endThoseDue(long steadyMillis) {
    deadlines.entrySet().stream()
        .filter(pull -> pull.getValue() - steadyMillis <= 0)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(Consumer::endPull);
  }
}

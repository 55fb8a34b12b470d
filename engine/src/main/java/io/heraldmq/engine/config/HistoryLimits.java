package io.heraldmq.engine.config;

import java.time.Duration;

/** How much of the past the event history keeps. The oldest events go when either is passed. */
public record HistoryLimits(long maxBytes, long maxAgeMillis) {
  public static final HistoryLimits DEFAULTS =
      new HistoryLimits(64 << 20, Duration.ofDays(7).toMillis());
}

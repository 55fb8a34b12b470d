package io.heraldmq.engine.config;

/** The advisories that a destination sends only if its policy asks. */
public enum PolicySwitch {
  DELIVERED,
  DISPATCHED,
  CONSUMED,
  DISCARDED,
  NO_CONSUMERS,
  SLOW_CONSUMERS,
  FAST_PRODUCERS,
  FULL
}

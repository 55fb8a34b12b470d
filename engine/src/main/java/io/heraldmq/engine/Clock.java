package io.heraldmq.engine;

import java.time.ZoneId;

/** The engine's only source of time. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long epochMillis() {
          return System.currentTimeMillis();
        }

        @Override
        public long steadyMillis() {
          return System.nanoTime() / 1_000_000;
        }
      };

  long epochMillis();

  /** For time-outs: it never jumps, and its origin means nothing. */
  long steadyMillis();

  /** The zone of cron texts. */
  default ZoneId zone() {
    return ZoneId.systemDefault();
  }
}

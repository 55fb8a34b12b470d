package io.heraldmq.client;

import jakarta.jms.JMSException;
import java.util.concurrent.TimeUnit;

/** The end of a wait. */
final class Deadline {
  private final long startNanos = System.nanoTime();
  private final long spanNanos;

  /** {@link Long#MAX_VALUE} comes to about 290 years. */
  Deadline(long millis) {
    spanNanos = TimeUnit.MILLISECONDS.toNanos(millis);
  }

  long nanosLeft() {
    return spanNanos - (System.nanoTime() - startNanos);
  }

  boolean hasPassed() {
    return nanosLeft() <= 0;
  }

  /** One wait on a monitor that the caller holds. The caller loops. */
  @SuppressWarnings("WaitNotInLoop")
  static void await(Object monitor, long nanos) throws JMSException {
    try {
      if (nanos > Long.MAX_VALUE / 2) {
        monitor.wait();
      } else {
        TimeUnit.NANOSECONDS.timedWait(monitor, nanos);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Errors.of("The thread was interrupted", e);
    }
  }
}

package io.heraldmq.conformance.harness;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Polls without touching the JVM's exception handler, which concurrent scenarios share. */
final class Wait {
  private Wait() {}

  static void until(String what, Duration patience, Callable<Boolean> condition) {
    Awaitility.await(what)
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(patience)
        .until(condition);
  }
}

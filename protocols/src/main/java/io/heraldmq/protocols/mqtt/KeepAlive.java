package io.heraldmq.protocols.mqtt;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Closes a connection that never sends CONNECT, or that falls silent afterwards. */
final class KeepAlive {
  private final Link link;
  private @Nullable Future<?> timer;
  private long allowedNanos;
  private long readNanos;

  KeepAlive(Link link) {
    this.link = link;
  }

  void awaitConnect(long millis) {
    schedule(
        () -> link.end("it sent no CONNECT within " + millis + " ms"),
        TimeUnit.MILLISECONDS.toNanos(millis));
  }

  /** MQTT allows half as long again as the client promised. A period of 0 allows any silence. */
  void start(long periodMillis) {
    stop();
    allowedNanos = TimeUnit.MILLISECONDS.toNanos(periodMillis) / 2 * 3;
    if (allowedNanos > 0) {
      onRead();
      schedule(this::check, allowedNanos);
    }
  }

  void onRead() {
    readNanos = System.nanoTime();
  }

  void stop() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private void check() {
    if (!link.channel().config().isAutoRead()) {
      // The silence is the broker's doing.
      onRead();
    }
    long leftNanos = allowedNanos - (System.nanoTime() - readNanos);
    if (leftNanos > 0) {
      schedule(this::check, leftNanos);
    } else {
      link.fail(
          Reason.KEEP_ALIVE_TIMEOUT,
          "it was silent for " + TimeUnit.NANOSECONDS.toMillis(allowedNanos) + " ms");
    }
  }

  private void schedule(Runnable task, long nanos) {
    timer = link.channel().eventLoop().schedule(task, nanos, TimeUnit.NANOSECONDS);
  }
}

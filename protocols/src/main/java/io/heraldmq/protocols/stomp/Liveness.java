package io.heraldmq.protocols.stomp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.Channel;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.ArrayList;
import java.util.List;

/** Sends heart-beats, and drops a client that has fallen silent. */
final class Liveness {
  // A client that beats at exactly its interval is late by the network's jitter half the time.
  private static final int INTERVALS_OF_SILENCE = 2;
  private static final int CHECKS_PER_LIMIT = 8;

  private final Wire wire;
  private final Channel channel;
  private final List<ScheduledFuture<?>> timers = new ArrayList<>(2);
  private long flushCount;
  private int silentChecks;

  Liveness(Wire wire) {
    this.wire = wire;
    channel = wire.channel();
  }

  void awaitConnect(long millis) {
    Runnable drop = () -> wire.drop("it sent no CONNECT within " + millis + " ms");
    timers.add(channel.eventLoop().schedule(drop, millis, MILLISECONDS));
  }

  void start(HeartBeat agreed, double grace) {
    if (agreed.toClientMillis() > 0) {
      repeat(this::beat, agreed.toClientMillis() / 2);
    }
    if (agreed.fromClientMillis() > 0) {
      long limitMillis = (long) (grace * agreed.fromClientMillis() * INTERVALS_OF_SILENCE);
      repeat(() -> listen(limitMillis), limitMillis / CHECKS_PER_LIMIT);
    }
  }

  void onRead() {
    silentChecks = 0;
  }

  void stop() {
    timers.forEach(timer -> timer.cancel(false));
    timers.clear();
  }

  private void repeat(Runnable task, long millis) {
    timers.add(channel.eventLoop().scheduleWithFixedDelay(task, millis, millis, MILLISECONDS));
  }

  private void beat() {
    if (flushCount == wire.flushCount() && wire.isWritable()) {
      wire.beat();
    }
    flushCount = wire.flushCount();
  }

  /** It counts checks and not time, so that a pause of the broker's own is held against nobody. */
  private void listen(long limitMillis) {
    if (channel.config().isAutoRead() && ++silentChecks > CHECKS_PER_LIMIT) {
      wire.drop("it sent no heart-beat for " + limitMillis + " ms");
    }
  }
}

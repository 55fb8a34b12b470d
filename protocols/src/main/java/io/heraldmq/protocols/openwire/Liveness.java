package io.heraldmq.protocols.openwire;

import io.heraldmq.openwire.Agreement;
import io.heraldmq.openwire.KeepAliveInfo;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Sends keep-alives, and drops a peer that has fallen silent. */
public final class Liveness {
  private static final long LONGEST_PERIOD_MILLIS = 5_000;
  private static final long SHORTEST_PERIOD_MILLIS = 10;
  private static final long STALL_MILLIS = 30_000;

  private final Channel channel;
  private final Wire wire;
  private @Nullable ScheduledFuture<?> timer;
  private boolean heard;
  private long flushCount;
  private long sendProgress;
  private long silentMillis;
  private long quietMillis;
  private long stalledMillis;

  public Liveness(Channel channel, Wire wire) {
    this.channel = channel;
    this.wire = wire;
  }

  public void awaitHandshake(long millis) {
    Runnable drop = () -> wire.drop("it sent no OpenWire handshake within " + millis + " ms");
    timer = channel.eventLoop().schedule(drop, millis, TimeUnit.MILLISECONDS);
  }

  public void onAgreed(Agreement agreement) {
    stop();
    long limitMillis = agreement.maxInactivityMillis();
    long period =
        limitMillis == 0
            ? LONGEST_PERIOD_MILLIS
            : Math.max(SHORTEST_PERIOD_MILLIS, Math.min(LONGEST_PERIOD_MILLIS, limitMillis / 6));
    silentMillis = -agreement.inactivityDelayMillis();
    timer =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(
                () -> check(period, limitMillis), period, period, TimeUnit.MILLISECONDS);
  }

  public void onRead() {
    heard = true;
  }

  public void stop() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  /** It counts periods and not time, so that a pause of the broker's own is held against nobody. */
  private void check(long periodMillis, long limitMillis) {
    boolean excused = heard || !channel.config().isAutoRead();
    heard = false;
    silentMillis = excused ? Math.min(0, silentMillis + periodMillis) : silentMillis + periodMillis;
    quietMillis = flushCount == wire.flushCount() ? quietMillis + periodMillis : periodMillis;
    if (limitMillis > 0 && silentMillis >= limitMillis) {
      wire.drop("it sent nothing for " + limitMillis + " ms");
    } else if (limitMillis > 0 && quietMillis >= limitMillis / 3) {
      wire.write(new KeepAliveInfo());
      wire.flush();
      quietMillis = 0;
    }
    flushCount = wire.flushCount();
    checkForStall(periodMillis);
  }

  private void checkForStall(long periodMillis) {
    ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
    if (unsent == null) {
      return;
    }
    long progress = System.identityHashCode(unsent.current()) + unsent.currentProgress();
    boolean stalled = !channel.isWritable() && progress == sendProgress;
    sendProgress = progress;
    long before = stalledMillis;
    stalledMillis = stalled ? before + periodMillis : 0;
    if (stalledMillis >= STALL_MILLIS && silentMillis >= STALL_MILLIS) {
      wire.drop("it has read nothing and sent nothing for " + STALL_MILLIS + " ms");
    } else if (stalledMillis >= 2 * STALL_MILLIS && before < 2 * STALL_MILLIS) {
      // It still sends keep-alives, as a client does whose listener runs on the reading thread.
      LoggerFactory.getLogger(Liveness.class)
          .warn(
              "{} has read nothing for {} ms. Its messages wait for it.",
              wire.who(),
              stalledMillis);
    }
  }
}

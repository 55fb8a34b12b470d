package io.heraldmq.protocols.openwire;

import io.heraldmq.openwire.KeepAliveInfo;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds out whether a connection's peer is still there, and closes the connection if not. */
final class Probe {
  private static final long PATIENCE_MILLIS = 4_000;

  private final Channel channel;
  private final Wire wire;
  private final List<Runnable> waiting = new ArrayList<>(0);
  private @Nullable ScheduledFuture<?> timer;

  Probe(Channel channel, Wire wire) {
    this.channel = channel;
    this.wire = wire;
  }

  void start(Runnable whenKnown) {
    waiting.add(whenKnown);
    if (wire.endReason() == null && !channel.config().isAutoRead()) {
      // Its answer would lie unread, and it is held back because it was sending.
      finish();
    } else if (timer == null) {
      wire.write(new KeepAliveInfo(0, true));
      wire.flush();
      Runnable drop =
          () -> wire.drop("it did not answer when another connection asked for its client ID");
      timer = channel.eventLoop().schedule(drop, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  /** Call it when the peer is heard, and when the engine has let go of the closed connection. */
  void finish() {
    if (waiting.isEmpty()) {
      return;
    }
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
    waiting.forEach(channel.eventLoop()::execute);
    waiting.clear();
  }
}

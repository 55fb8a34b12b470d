package io.heraldmq.protocols.openwire;

import io.heraldmq.openwire.KeepAliveInfo;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds out whether a connection's peer is still there, and closes the connection if not. */
public final class Probe {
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
    if (timer == null) {
      wire.write(new KeepAliveInfo(0, true));
      wire.flush();
      timer = channel.eventLoop().schedule(this::giveUp, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  public void onRead() {
    if (!waiting.isEmpty()) {
      // The end of the stream is a read too, and the close that it causes comes first.
      channel.eventLoop().execute(this::finishIfOpen);
    }
  }

  private void finishIfOpen() {
    if (channel.isActive()) {
      finish();
    }
  }

  private void giveUp() {
    if (channel.config().isAutoRead()) {
      wire.drop("it did not answer when another connection asked for its client ID");
    } else {
      // Its answer would lie unread. It did not reset the connection, so it may well be there.
      finishIfOpen();
    }
  }

  /** Call it when the engine has let go of the closed connection. */
  public void finish() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
    waiting.forEach(channel.eventLoop()::execute);
    waiting.clear();
  }
}

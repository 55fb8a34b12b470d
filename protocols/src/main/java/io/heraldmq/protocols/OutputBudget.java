package io.heraldmq.protocols;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.util.AttributeKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the direct memory that slow readers hold together. Once they hold much, a socket takes
 * less before it is unwritable, and its messages wait in the engine. Use it on its loop's thread.
 */
final class OutputBudget {
  static final AttributeKey<OutputBudget> KEY = AttributeKey.valueOf(OutputBudget.class, "budget");

  private static final long RECOUNT_MILLIS = 1_000;

  private final EngineLoop loop;
  private final long tightBytes;

  /** What the sockets that are behind had not sent when they were last looked at. */
  private final Map<Channel, Long> behind = new HashMap<>();

  private long totalBytes;
  private boolean recountBooked;

  OutputBudget(EngineLoop loop, long tightBytes) {
    this.loop = loop;
    this.tightBytes = tightBytes;
  }

  /** How much a socket may now hold unsent. */
  int windowBytes() {
    int usual = Listener.UNSENT_BYTES.high();
    return totalBytes < tightBytes
        ? usual
        : (int) Math.min(usual, tightBytes / Math.max(1, loop.connections().openCount()));
  }

  static WriteBufferWaterMark marksOf(int windowBytes) {
    return new WriteBufferWaterMark(windowBytes / 2, windowBytes);
  }

  void onFlushed(Channel channel) {
    if (unsentBytes(channel) > 0) {
      count(channel);
      bookRecount();
    }
  }

  private void count(Channel channel) {
    // Beyond its window a socket holds one frame, whose body others may share.
    long bytes = Math.min(unsentBytes(channel), Listener.UNSENT_BYTES.high());
    Long before = bytes > 0 ? behind.put(channel, bytes) : behind.remove(channel);
    totalBytes += bytes - (before == null ? 0 : before);
  }

  private void bookRecount() {
    if (!recountBooked && !behind.isEmpty()) {
      recountBooked = true;
      loop.executeAfter(
          RECOUNT_MILLIS,
          () -> {
            recountBooked = false;
            List.copyOf(behind.keySet()).forEach(this::count);
            bookRecount();
          });
    }
  }

  private static long unsentBytes(Channel channel) {
    ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
    return unsent == null ? 0 : unsent.totalPendingWriteBytes();
  }
}

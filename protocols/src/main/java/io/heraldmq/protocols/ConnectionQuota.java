package io.heraldmq.protocols;

import io.heraldmq.engine.HeapCeiling;
import org.slf4j.LoggerFactory;

/** Bounds the sockets of all connectors together by the heap. Use it on their loop's thread. */
public final class ConnectionQuota {
  private static final int HEAP_BYTES_EACH = 16 << 10;
  private static final int TAKEN_BYTES_EACH = 6 << 10;

  private final long most = Runtime.getRuntime().maxMemory() / HEAP_BYTES_EACH;
  private final HeapCeiling ceiling;
  private int open;

  ConnectionQuota(HeapCeiling ceiling) {
    this.ceiling = ceiling;
    ceiling.add(() -> (long) open * TAKEN_BYTES_EACH);
  }

  int openCount() {
    return open;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on a close having finished.
  public Listener.Protocol over(Listener.Protocol protocol) {
    return (channel, listenerUrl) -> {
      long limit = HeapCeiling.limitOf(most, open, TAKEN_BYTES_EACH, ceiling.freeBytes());
      if (open >= limit) {
        LoggerFactory.getLogger(ConnectionQuota.class)
            .warn(
                "Refused {}: the broker's heap allows {} connections",
                Listener.peerOf(channel),
                limit);
        channel.close();
        return;
      }
      open++;
      channel.closeFuture().addListener(closed -> open--);
      protocol.setUp(channel, listenerUrl);
    };
  }
}

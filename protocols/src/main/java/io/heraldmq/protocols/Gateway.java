package io.heraldmq.protocols;

import io.heraldmq.engine.Engine;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a protocol needs of the broker that it serves.
 *
 * @param logins null lets everyone in, unchecked
 * @param handshakes does the public-key work of a protocol that starts TLS itself
 */
public record Gateway(
    Engine engine, EngineLoop loop, @Nullable Logins logins, Executor handshakes) {
  /** For a protocol whose clients bring none. No run of any broker repeats it. */
  public static String newConnectionId() {
    return "ID:herald-" + UUID.randomUUID();
  }

  /** A message is in the heap twice on its way to disk, and must not be what exhausts it. */
  public static int mostFrameBytes(long configured) {
    long heapShare = Runtime.getRuntime().maxMemory() / 8;
    return (int) Math.min(Integer.MAX_VALUE - 1_024, Math.min(configured, heapShare));
  }
}

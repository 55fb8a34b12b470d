package io.heraldmq.engine.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole broker. Its running totals include destinations that have since been removed.
 *
 * @param messages in queues and subscriptions, waiting or in flight
 * @param enqueued once for each queue or topic that a message reached
 */
public record BrokerView(
    String name,
    String id,
    long timeMillis,
    long uptimeMillis,
    int queues,
    int topics,
    int connections,
    long totalConnections,
    long consumers,
    long producers,
    long messages,
    long inFlight,
    long scheduled,
    long enqueued,
    long dispatched,
    long dequeued,
    long expired,
    Usage memory,
    Usage store,
    Usage temp,
    List<String> problems) {

  /** The limit is null where only the disk sets one. */
  public record Usage(long usedBytes, @Nullable Long limitBytes, int percent) {
    public static Usage of(long usedBytes, long limitBytes) {
      return new Usage(
          usedBytes,
          limitBytes == Long.MAX_VALUE ? null : limitBytes,
          (int) Math.min(100, 100.0 * usedBytes / Math.max(1, limitBytes)));
    }
  }
}

package io.heraldmq.engine.view;

import io.heraldmq.message.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a queue or of the scheduled messages. It may be short, or empty, and not the last.
 *
 * @param next where the next page starts; null at the end
 * @param scanned how many messages were looked at for it
 */
public record MessagePage(List<Item> items, @Nullable String next, long scanned) {
  /**
   * One message where it lies.
   *
   * @param redeliveryCount all of its failed deliveries
   * @param dueMillis when a scheduled message is next delivered; otherwise 0
   */
  public record Item(Message message, boolean inFlight, int redeliveryCount, long dueMillis) {}
}

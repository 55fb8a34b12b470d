package io.heraldmq.engine.view;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Events, in the order that was asked for.
 *
 * @param position the last sequence number that was looked at
 * @param more whether the history went on past that
 * @param latest the sequence number of the broker's latest event
 * @param lost up to so many events after the query's {@code after} have left the history
 */
public record EventPage(List<Item> items, long position, boolean more, long latest, long lost) {
  /** The details are the other properties of the event's advisory. */
  public record Item(
      long sequence,
      long timeMillis,
      String type,
      @Nullable String destination,
      @Nullable String reason,
      Map<String, Object> details) {}
}

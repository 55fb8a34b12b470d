package io.heraldmq.engine.view;

import io.heraldmq.message.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which events of the history to read.
 *
 * @param after only those with a higher sequence number
 * @param before only those with a lower one
 * @param types beginnings of event types, such as {@code consumer.}; empty for all
 * @param text must occur in one of the event's values, in any letter case
 * @param newestFirst which end to start from
 */
public record EventQuery(
    long after,
    long before,
    long sinceMillis,
    List<String> types,
    @Nullable Destination destination,
    @Nullable String text,
    boolean newestFirst,
    int limit) {

  /** The same query, from where one of its pages ended. */
  public EventQuery continuing(EventPage page) {
    return new EventQuery(
        newestFirst ? after : page.position(),
        newestFirst ? page.position() : before,
        sinceMillis,
        types,
        destination,
        text,
        newestFirst,
        limit);
  }
}

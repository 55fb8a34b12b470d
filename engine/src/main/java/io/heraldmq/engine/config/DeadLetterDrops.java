package io.heraldmq.engine.config;

import io.heraldmq.message.Destination;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The destinations whose dead letters are dropped, whatever their strategy says.
 *
 * @param names matched against the whole name
 */
public record DeadLetterDrops(
    boolean all, boolean temporaryQueues, boolean temporaryTopics, List<Pattern> names) {
  public static final DeadLetterDrops NONE = new DeadLetterDrops(false, false, false, List.of());

  public boolean covers(Destination source) {
    return all
        || (temporaryQueues && source.kind() == Destination.Kind.TEMPORARY_QUEUE)
        || (temporaryTopics && source.kind() == Destination.Kind.TEMPORARY_TOPIC)
        || names.stream().anyMatch(name -> name.matcher(source.name()).matches());
  }
}

package io.heraldmq.cli.migrate;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.List;

/**
 * What the operator asked to have moved. If nothing is named, that is everything.
 *
 * @param subscriptions each a client ID and a name
 * @param unlisted the operator's own account of subscriptions, for a broker that lists none
 * @param excluded queues and topics
 */
public record Scope(
    List<DestinationPattern> queues,
    List<List<String>> subscriptions,
    List<Holder> unlisted,
    boolean scheduled,
    List<DestinationPattern> excluded) {
  boolean namesNothing() {
    return queues.isEmpty() && subscriptions.isEmpty() && unlisted.isEmpty() && !scheduled;
  }

  boolean isEverything() {
    return namesNothing() && excluded.isEmpty();
  }

  boolean hasJobs() {
    return namesNothing() || scheduled;
  }

  boolean hasSubscriptions() {
    return namesNothing() || !subscriptions.isEmpty() || !unlisted.isEmpty();
  }

  boolean excludes(Destination destination) {
    return excluded.stream().anyMatch(pattern -> pattern.matches(destination));
  }

  boolean has(Holder holder) {
    Holder.Durable durable = holder.durable();
    boolean named =
        durable == null
            ? queues.stream().anyMatch(pattern -> pattern.matches(holder.destination()))
            : subscriptions.contains(durable.key());
    return (named || namesNothing()) && !excludes(holder.destination());
  }
}

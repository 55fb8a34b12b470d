package io.heraldmq.engine;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.ProducerDetails;
import org.jspecify.annotations.Nullable;

/** How many times a thing counts against its quota. One with usual names counts once. */
final class Weights {
  private static final int NAME_CHARACTERS_FOR_ONE = 512;
  private static final int STORED_CHARACTERS_FOR_ONE = 256;
  private static final int SEGMENTS_FOR_ONE = 14;
  private static final int USUAL_SELECTOR_CHARACTERS = 128;
  private static final int SELECTOR_CHARACTERS_FOR_ONE = 32;
  private static final int LISTED_DESTINATIONS_FOR_ONE = 4;

  private Weights() {}

  /** A queue or topic. A queue's name is in the catalog too. */
  static int ofPlace(Destination name) {
    return 1
        + (name.isQueue() ? name.name().length() / STORED_CHARACTERS_FOR_ONE : ofName(name.name()));
  }

  private static int of(Destination destination) {
    return ofName(destination.name())
        + destination.parts().size() / LISTED_DESTINATIONS_FOR_ONE
        + 1;
  }

  static int of(ProducerDetails producer) {
    Destination destination = producer.destination();
    return (destination == null ? 1 : of(destination)) + ofName(producer.id().connectionId());
  }

  /** A plain subscriber has a backlog of its own. A durable one's is counted apart. */
  static int of(ConsumerDetails consumer) {
    boolean ownsBacklog =
        consumer.subscriptionName() == null
            && !Subscriptions.topicsOf(consumer.destination()).isEmpty();
    return of(consumer.destination())
        + ofSegments(consumer.destination())
        + (ownsBacklog ? 1 : 0)
        + ofSelector(consumer.selector())
        + ofName(consumer.id().connectionId())
        + ofName(consumer.subscriptionName());
  }

  static int of(SubscriptionName name, DurableTerms terms) {
    // Its names are in the catalog too, and in the label that operators see.
    return of(terms.destination())
        + ofSegments(terms.destination())
        + ofSelector(terms.selector())
        + (terms.destination().name().length() + name.clientId().length() + name.name().length())
            / STORED_CHARACTERS_FOR_ONE;
  }

  /** A wildcard or list is kept as a string for each segment. */
  private static int ofSegments(Destination destination) {
    return (int) destination.name().chars().filter(each -> each == '.').count() / SEGMENTS_FOR_ONE;
  }

  private static int ofName(@Nullable String name) {
    return name == null ? 0 : name.length() / NAME_CHARACTERS_FOR_ONE;
  }

  private static int ofSelector(@Nullable String selector) {
    return selector == null
        ? 0
        : Math.max(0, selector.length() - USUAL_SELECTOR_CHARACTERS) / SELECTOR_CHARACTERS_FOR_ONE;
  }
}

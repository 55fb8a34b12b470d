package io.heraldmq.engine.config;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.selector.Selector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule by which a send to one destination reaches others. */
public sealed interface VirtualDestination {
  /**
   * Each existing queue named prefix, topic's name and postfix gets the topic's messages.
   *
   * @param prefix may hold {@code *}
   * @param selectorAware whether a queue gets only what one of its present consumers selects
   */
  record VirtualTopic(
      DestinationPattern topics,
      String prefix,
      String postfix,
      boolean selectorAware,
      boolean local)
      implements VirtualDestination {
    public static final VirtualTopic DEFAULT =
        new VirtualTopic(
            new DestinationPattern(Destination.topic("VirtualTopic.>")),
            "Consumer.*.",
            "",
            false,
            false);
  }

  /** A composite queue or topic. */
  record Composite(DestinationPattern source, List<Forward> forwards, boolean forwardOnly)
      implements VirtualDestination {}

  record Forward(Destination destination, @Nullable Selector filter) {}

  /** Every queue's messages also go to the topic named prefix, queue's name and postfix. */
  record Mirror(String prefix, String postfix) implements VirtualDestination {
    public static final Mirror DEFAULT = new Mirror("VirtualTopic.Mirror.", "");
  }
}

package io.heraldmq.client;

import io.heraldmq.message.Destination;
import io.heraldmq.message.MessageId;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;

/**
 * Recognises a message that comes again only because its acknowledgement was lost in a failover.
 */
final class RecentAcks {
  private static final int LEAST_KEPT = 1_000;

  private record Key(MessageId id, Destination destination) {
    Key(Delivery delivery) {
      this(delivery.wire.message().id(), delivery.destination);
    }
  }

  private final ArrayDeque<Key> recent = new ArrayDeque<>();
  private Set<Key> inDoubt = new HashSet<>();

  void add(Delivery delivery) {
    var key = new Key(delivery);
    recent.add(key);
    if (recent.size() > Math.max(LEAST_KEPT, delivery.subscription.prefetch)) {
      recent.remove();
    }
    if (delivery.isStale()) {
      inDoubt.add(key);
    }
  }

  void onInterrupted() {
    inDoubt = new HashSet<>(recent);
  }

  boolean has(Delivery delivery) {
    return delivery.redeliveries > 0 && !inDoubt.isEmpty() && inDoubt.contains(new Key(delivery));
  }
}

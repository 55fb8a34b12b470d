package io.heraldmq.engine;

import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A topic keeps nothing itself: each subscription has its own backlog. */
final class Topic extends Place {
  private final Set<Subscription> subscriptions = new LinkedHashSet<>();
  private int durableCount;

  Topic(Destination name, Policy policy) {
    super(name, policy);
  }

  void add(Subscription subscription) {
    if (subscriptions.add(subscription) && subscription.isDurable()) {
      durableCount++;
    }
  }

  void remove(Subscription subscription) {
    if (subscriptions.remove(subscription) && subscription.isDurable()) {
      durableCount--;
    }
  }

  @Override
  List<Dispatcher> takers(Message message) {
    List<Dispatcher> takers = new ArrayList<>(subscriptions.size());
    for (Subscription subscription : subscriptions) {
      if (subscription.wants(message)) {
        takers.add(subscription.dispatcher);
      }
    }
    return takers;
  }

  @Override
  boolean keepsMessages() {
    return !subscriptions.isEmpty();
  }

  @Override
  boolean storesMessages() {
    return durableCount > 0;
  }

  @Override
  long transientBytes() {
    return subscriptions.stream()
        .mapToLong(subscription -> subscription.dispatcher.backlog.transientBytes())
        .max()
        .orElse(0);
  }

  @Override
  boolean isInUse() {
    return subscriptions.stream()
        .anyMatch(
            subscription -> subscription.isDurable() || subscription.dispatcher.hasConsumers());
  }
}

package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.selector.Selector;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The subscriptions that are shared but not durable. Each ends with its last consumer. */
final class SharedSubscriptions {
  private record Shared(Subscription subscription, DurableTerms terms) {}

  private final Subscriptions subscriptions;
  private final Map<SubscriptionName, Shared> byName = new HashMap<>();

  SharedSubscriptions(Subscriptions subscriptions) {
    this.subscriptions = subscriptions;
  }

  Subscription join(SubscriptionName name, ConsumerDetails consumer, @Nullable Selector selector)
      throws Refusal {
    DurableTerms terms = DurableTerms.of(consumer, selector);
    Shared shared = byName.get(name);
    if (shared == null) {
      shared = new Shared(subscriptions.open(consumer, selector), terms);
      byName.put(name, shared);
    } else if (!shared.terms().equals(terms)) {
      throw new Refusal(
          Refusal.Kind.IN_USE,
          "The shared subscription with %s is in use for another topic or selector"
              .formatted(name));
    }
    return shared.subscription();
  }

  void onConsumerLeft(SubscriptionName name) {
    Subscription subscription = requireNonNull(byName.get(name)).subscription();
    if (!subscription.dispatcher.hasConsumers()) {
      byName.remove(name);
      subscriptions.close(subscription);
    }
  }
}

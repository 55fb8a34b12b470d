package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.store.Body;
import io.heraldmq.store.Placement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A topic keeps nothing itself: each subscription has its own backlog. */
final class Topic extends Place {
  private final Set<Subscription> subscriptions = new LinkedHashSet<>();
  final RecentMessages recent = new RecentMessages();
  final Map<Transaction, UnloadedMessages> unloaded = new LinkedHashMap<>(0);

  /** What passed through the subscriptions that have left. */
  final Counters retired = new Counters();

  private int durableCount;
  private long publishedCount;

  Topic(Destination name, Policy policy) {
    super(name, policy);
  }

  void add(Subscription subscription) {
    if (subscriptions.add(subscription) && subscription.isDurable()) {
      durableCount++;
    }
  }

  void remove(Subscription subscription) {
    if (subscriptions.remove(subscription)) {
      retired.addAll(subscription.dispatcher.counters);
      durableCount -= subscription.isDurable() ? 1 : 0;
    }
  }

  void resetCounts() {
    retired.reset();
    publishedCount = 0;
  }

  @Override
  List<Dispatcher> takers(Message message) {
    List<Dispatcher> takers = new ArrayList<>(subscriptions.size());
    List<Subscription> bridged = null;
    for (Subscription subscription : subscriptions) {
      if (!subscription.wants(message)) {
        continue;
      }
      if (subscription.bridgeClientId == null) {
        takers.add(subscription.dispatcher);
      } else {
        bridged = bridged == null ? new ArrayList<>(2) : bridged;
        bridged.add(subscription);
      }
    }
    if (bridged != null) {
      Forwarding.addOnePerBroker(bridged, takers);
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
  List<Dispatcher> dispatchers() {
    return subscriptions.stream().map(subscription -> subscription.dispatcher).toList();
  }

  @Override
  boolean isInUse() {
    return !subscriptions.isEmpty();
  }

  @Override
  long activity() {
    return joinCount + publishedCount;
  }

  int subscriptionCount() {
    return subscriptions.size();
  }

  long publishedCount() {
    return publishedCount;
  }

  /** The message is about to leave memory, before its transaction has ended. */
  void onUnloading(Transaction transaction, Body body) {
    if (policy.recovery().maxMessages() > 0) {
      unloaded
          .computeIfAbsent(transaction, first -> new UnloadedMessages())
          .add(body, requireNonNull(body.message()), policy.recovery());
    }
  }

  void onPublished(Body body, Placement placement) {
    publishedCount++;
    Message message = body.message();
    if (message == null) {
      message =
          unloaded.values().stream()
              .map(kept -> kept.remove(body))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
    }
    if (message != null && policy.recovery().maxMessages() > 0) {
      recent.add(message, placement, policy.recovery());
    }
  }

  /** Gives a new subscription the messages that the recovery policy has kept. */
  void replayTo(Subscription subscription, long nowMillis, long gate) {
    for (RecentMessages.Recent past : recent.list(policy.recovery(), nowMillis)) {
      if (!past.message().hasExpired(nowMillis) && subscription.wants(past.message())) {
        subscription.dispatcher.add(new Body(past.message()), past.placement(), gate);
      }
    }
  }
}

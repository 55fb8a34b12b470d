package io.heraldmq.admin.jmx;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.Admin;
import io.heraldmq.engine.view.ConsumerView;
import io.heraldmq.engine.view.Counts;
import io.heraldmq.engine.view.SubscriptionView;
import io.heraldmq.message.Destination;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A consumer, a subscription, or a consumer with its subscription: ActiveMQ has one bean for all.
 *
 * @param reader null for a durable subscription that nobody reads
 */
record Subscriber(
    String id,
    Destination destination,
    String clientId,
    @Nullable String subscriptionName,
    @Nullable String selector,
    boolean durable,
    @Nullable ConsumerView reader,
    long enqueued,
    long dispatched,
    long dequeued,
    long pending,
    long inFlight) {

  static List<Subscriber> all(Admin admin) {
    Map<String, ConsumerView> consumers = new LinkedHashMap<>();
    admin.consumers(null).forEach(consumer -> consumers.put(consumer.id(), consumer));
    List<Subscriber> all = new ArrayList<>();
    for (SubscriptionView subscription : admin.subscriptions()) {
      ConsumerView reader = consumers.remove(subscription.consumerId());
      if (subscription.durable()) {
        String id = durableId(subscription.clientId(), String.valueOf(subscription.name()));
        all.add(of(id, subscription, reader));
      } else if (reader != null) {
        all.add(of(reader.id(), subscription, reader));
      }
    }
    consumers.values().forEach(consumer -> all.add(of(consumer)));
    return all;
  }

  static String durableId(String clientId, String name) {
    return "Durable(" + clientId + ":" + name + ")";
  }

  private static Subscriber of(String id, SubscriptionView view, @Nullable ConsumerView reader) {
    Counts counts = view.counts();
    return new Subscriber(
        id,
        view.destination(),
        requireNonNullElse(view.clientId(), ""),
        view.name(),
        view.selector(),
        view.durable(),
        reader,
        counts.enqueued(),
        counts.dispatched(),
        counts.dequeued(),
        counts.size() - counts.inFlight(),
        counts.inFlight());
  }

  /** A queue's message becomes a consumer's only as it is delivered. */
  private static Subscriber of(ConsumerView view) {
    return new Subscriber(
        view.id(),
        view.destination(),
        view.clientId(),
        view.subscriptionName(),
        view.selector(),
        false,
        view,
        view.delivered(),
        view.delivered(),
        view.delivered() - view.unacknowledged(),
        view.pending(),
        view.unacknowledged());
  }

  String connectionId() {
    return reader == null ? "NOTSET" : reader.connectionId();
  }

  boolean active() {
    return reader != null;
  }

  boolean slow() {
    return reader != null && reader.slow();
  }

  int prefetch() {
    return reader == null ? 0 : reader.prefetch();
  }
}

package io.heraldmq.engine;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.event.Event;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.selector.InvalidSelectorException;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every topic subscription, and the catalog entries of the durable ones. */
final class Subscriptions {
  private static final String KEY = "subscription/";
  private static final String POSITION_KEY = "subscription-position/";

  private record Name(String clientId, String name) {}

  /** A subscription that outlasts its consumer. */
  final class Durable {
    final Subscription subscription;
    private final DurableTerms terms;
    private final long id;

    private Durable(Subscription subscription, DurableTerms terms) {
      this.subscription = subscription;
      this.terms = terms;
      id = subscription.dispatcher.backlog.id();
    }

    /** The last event that it needs no advisory of, if it has ever had any. */
    OptionalLong eventPosition() {
      byte[] saved = core.store.catalog().get(POSITION_KEY + id);
      return saved == null ? OptionalLong.empty() : OptionalLong.of(new ByteReader(saved).number());
    }

    void saveEventPosition(long sequence) {
      if (!eventPosition().equals(OptionalLong.of(sequence))) {
        core.store.put(POSITION_KEY + id, new ByteWriter().number(sequence).toBytes());
      }
    }
  }

  private final Core core;
  private final Set<Subscription> all = new LinkedHashSet<>();
  private final Map<Name, Durable> durables = new HashMap<>();

  Subscriptions(Core core) {
    this.core = core;
  }

  void restore() {
    core.store
        .catalog()
        .forEach(
            (key, value) -> {
              if (key.startsWith(KEY)) {
                var in = new ByteReader(value);
                var name = new Name(in.text(), in.text());
                DurableTerms terms = DurableTerms.read(in);
                topicsOf(terms.destination()).stream()
                    .filter(topic -> !new DestinationPattern(topic).hasWildcard())
                    .forEach(core.destinations::restoreTopic);
                install(
                    name,
                    terms,
                    storedSelector(terms),
                    Long.parseLong(key.substring(KEY.length())));
              }
            });
  }

  /** The parts of a consumer's destination that are topics with messages from clients. */
  static List<Destination> topicsOf(Destination destination) {
    return destination.parts().stream()
        .filter(part -> part.isTopic() && !AdvisoryNames.isAdvisory(part))
        .toList();
  }

  Subscription open(ConsumerDetails consumer, @Nullable Selector selector) {
    Supplier<@Nullable String> local =
        consumer.noLocal() ? () -> consumer.id().connectionId() : null;
    return register(consumer.destination(), core.store.transientBacklog(), selector, local);
  }

  void close(Subscription subscription) {
    all.remove(subscription);
    core.destinations.unregister(subscription);
    for (Destination name : subscription.topics) {
      core.destinations.matching(name).forEach(topic -> ((Topic) topic).remove(subscription));
    }
    subscription.dispatcher.destroy();
  }

  Durable resume(
      ConnectionDetails client,
      String subscriptionName,
      ConsumerDetails consumer,
      @Nullable Selector selector)
      throws Refusal {
    var name = new Name(client.clientId(), subscriptionName);
    var terms =
        new DurableTerms(
            consumer.destination(), selector == null ? null : selector.text(), consumer.noLocal());
    Durable durable = durables.get(name);
    if (durable != null) {
      checkIdle(name, durable);
      if (durable.terms.equals(terms)) {
        return durable;
      }
      delete(name, durable);
    }
    long id = core.newBacklogId();
    ByteWriter entry = new ByteWriter().text(name.clientId()).text(name.name());
    terms.write(entry);
    core.store.put(KEY + id, entry.toBytes());
    return install(name, terms, selector, id);
  }

  void unsubscribe(ConnectionDetails client, String subscriptionName) throws Refusal {
    var name = new Name(client.clientId(), subscriptionName);
    Durable durable = durables.get(name);
    if (durable == null) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION,
          "No durable subscription exists for client ID %s and name %s"
              .formatted(name.clientId(), name.name()));
    }
    checkIdle(name, durable);
    delete(name, durable);
    if (!durable.subscription.topics.isEmpty()) {
      core.events.accept(
          new Event.SubscriptionRemoved(client, durable.terms.destination(), subscriptionName));
    }
  }

  Stream<Dispatcher> dispatchers() {
    return all.stream().map(subscription -> subscription.dispatcher);
  }

  private static void checkIdle(Name name, Durable durable) throws Refusal {
    if (durable.subscription.dispatcher.hasConsumers()) {
      throw new Refusal(
          Refusal.Kind.IN_USE,
          "Durable consumer is in use for client ID %s and name %s"
              .formatted(name.clientId(), name.name()));
    }
  }

  private void delete(Name name, Durable durable) {
    durables.remove(name);
    core.store.delete(KEY + durable.id);
    core.store.delete(POSITION_KEY + durable.id);
    close(durable.subscription);
  }

  private Durable install(Name name, DurableTerms terms, @Nullable Selector selector, long id) {
    Supplier<@Nullable String> local =
        terms.noLocal() ? () -> core.clients.connectionIdOf(name.clientId()) : null;
    var durable =
        new Durable(register(terms.destination(), core.store.backlog(id), selector, local), terms);
    durables.put(name, durable);
    return durable;
  }

  private Subscription register(
      Destination destination,
      Backlog backlog,
      @Nullable Selector selector,
      @Nullable Supplier<@Nullable String> local) {
    var dispatcher =
        new Dispatcher(
            core,
            Dispatcher.Role.SUBSCRIPTION,
            destination,
            core.destinations.policyOf(destination),
            backlog);
    var subscription = new Subscription(dispatcher, topicsOf(destination), selector, local);
    all.add(subscription);
    core.destinations.register(subscription, subscription.topics);
    return subscription;
  }

  private static @Nullable Selector storedSelector(DurableTerms terms) {
    try {
      return terms.selector() == null ? null : Selector.parse(terms.selector());
    } catch (InvalidSelectorException e) {
      throw new IllegalStateException("A stored subscription's selector is no longer valid", e);
    }
  }
}

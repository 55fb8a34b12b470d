package io.heraldmq.engine;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.Grants;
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
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every topic subscription, and the catalog entries of the durable ones. */
final class Subscriptions {
  private static final Logger LOG = LoggerFactory.getLogger(Subscriptions.class);
  private static final String KEY = "subscription/";
  private static final String POSITION_KEY = "subscription-position/";

  /** A subscription that outlasts its consumer. */
  final class Durable {
    final Subscription subscription;
    final SubscriptionName name;
    DurableTerms terms;
    private final long id;
    private long usedMillis = core.clock.steadyMillis();

    private Durable(SubscriptionName name, Subscription subscription, DurableTerms terms) {
      this.name = name;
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

  final SharedSubscriptions shared = new SharedSubscriptions(this);

  private final Core core;
  private final Set<Subscription> all = new LinkedHashSet<>();
  private final Map<SubscriptionName, Durable> durables = new HashMap<>();

  Subscriptions(Core core) {
    this.core = core;
  }

  void restore() {
    core.readCatalog(
        KEY,
        (suffix, in) -> {
          var name = new SubscriptionName(in.text(), in.text());
          DurableTerms terms = DurableTerms.read(in);
          topicsOf(terms.destination()).stream()
              .filter(topic -> !new DestinationPattern(topic).hasWildcard())
              .forEach(core.destinations::restoreTopic);
          install(name, terms, storedSelector(terms), Long.parseLong(suffix));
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
    Subscription subscription =
        register(consumer.destination(), core.store.transientBacklog(), selector, local);
    replayPast(subscription, consumer);
    return subscription;
  }

  void close(Subscription subscription) {
    all.remove(subscription);
    core.destinations.unregister(subscription);
    for (Destination name : subscription.topics) {
      core.destinations.matching(name).forEach(topic -> ((Topic) topic).remove(subscription));
    }
    subscription.dispatcher.destroy();
  }

  Durable resume(Client client, ConsumerDetails consumer, @Nullable Selector selector)
      throws Refusal {
    SubscriptionName name = SubscriptionName.of(client, consumer);
    core.sessions.checkAccess(client, name);
    DurableTerms terms = DurableTerms.of(consumer, selector);
    Durable durable = durables.get(name);
    if (durable != null) {
      if (durable.terms.shared() != terms.shared()) {
        throw new Refusal(
            Refusal.Kind.IN_USE,
            "The durable subscription with %s is %s"
                .formatted(name, terms.shared() ? "not shared" : "shared"));
      }
      if (!terms.shared() || !durable.terms.equals(terms)) {
        checkIdle(name, durable);
      }
      if (durable.terms.equals(terms)) {
        durable.usedMillis = core.clock.steadyMillis();
        return durable;
      }
      client.access.check(Grants.Right.READ, durable.terms.destination());
      delete(name, durable);
    }
    Durable created = create(name, terms, selector);
    replayPast(created.subscription, consumer);
    return created;
  }

  void setNoLocal(Subscription subscription, SubscriptionName name, boolean noLocal) {
    subscription.localConnectionId = localOf(name, noLocal);
    Durable durable = durables.get(name);
    if (durable != null && durable.subscription.equals(subscription)) {
      durable.terms = durable.terms.withNoLocal(noLocal);
      save(durable.id, name, durable.terms);
    }
  }

  private @Nullable Supplier<@Nullable String> localOf(SubscriptionName name, boolean noLocal) {
    return noLocal ? () -> core.clients.connectionIdOf(name.clientId()) : null;
  }

  DurableTerms termsOf(SubscriptionName name) throws Refusal {
    return find(name).terms;
  }

  void unsubscribe(Client client, SubscriptionName name) throws Refusal {
    core.sessions.checkAccess(client, name);
    Durable durable = findIdle(name);
    client.access.check(Grants.Right.READ, durable.terms.destination());
    remove(name, durable, client.details());
  }

  void createForOperator(
      String clientId, String subscriptionName, Destination topic, @Nullable Selector selector)
      throws Refusal {
    var name = new SubscriptionName(clientId, subscriptionName);
    if (durables.containsKey(name)) {
      throw new Refusal(Refusal.Kind.IN_USE, "A durable subscription exists already for " + name);
    }
    create(
        name,
        new DurableTerms(topic, selector == null ? null : selector.text(), false, false, false),
        selector);
  }

  /** Finds or makes another broker's subscription. It never replaces one with other terms. */
  Dispatcher adopt(SubscriptionName name, DurableTerms terms, @Nullable Selector selector)
      throws Refusal {
    Durable durable = durables.get(name);
    if (durable == null) {
      core.endpoints.check();
      durable = create(name, terms, selector);
    } else if (!durable.terms.equals(terms)) {
      throw new Refusal(
          Refusal.Kind.IN_USE,
          "A durable subscription with another topic or selector exists already for " + name);
    }
    return durable.subscription.dispatcher;
  }

  /** Returns its topic. */
  Destination removeForOperator(String clientId, String subscriptionName, Operator by)
      throws Refusal {
    var name = new SubscriptionName(clientId, subscriptionName);
    Durable durable = findIdle(name);
    remove(name, durable, new ConnectionDetails("", clientId, by.name(), by.address(), false));
    return durable.terms.destination();
  }

  Collection<Durable> durables() {
    return durables.values();
  }

  void removeIfIdle(SubscriptionName name) {
    Durable durable = durables.get(name);
    if (durable != null && !durable.subscription.dispatcher.hasConsumers()) {
      remove(name, durable, new ConnectionDetails("", name.clientId(), null, "", false));
    }
  }

  /** Removes the durable subscriptions that have had no consumer for too long. */
  void removeAbandoned(long steadyMillis) {
    Map.copyOf(durables)
        .forEach(
            (name, durable) -> {
              if (durable.subscription.dispatcher.hasConsumers()) {
                durable.usedMillis = steadyMillis;
              } else if (steadyMillis - durable.usedMillis
                  > core.config.offlineSubscriptionMillis()) {
                LOG.info(
                    "Removing the durable subscription {} of client {}, with {} messages: it has been offline for over {} ms",
                    name.name(),
                    name.clientId(),
                    durable.subscription.dispatcher.backlog.size(),
                    core.config.offlineSubscriptionMillis());
                remove(name, durable, new ConnectionDetails("", name.clientId(), null, "", false));
              }
            });
  }

  /** A copy. */
  Map<SubscriptionName, DurableTerms> durableTerms() {
    Map<SubscriptionName, DurableTerms> terms = new HashMap<>();
    durables.forEach((name, durable) -> terms.put(name, durable.terms));
    return terms;
  }

  Stream<Dispatcher> dispatchers() {
    return all.stream().map(subscription -> subscription.dispatcher);
  }

  private Durable create(SubscriptionName name, DurableTerms terms, @Nullable Selector selector)
      throws Refusal {
    Names.checkStorable(name.clientId());
    Names.checkStorable(name.name());
    long id = core.newBacklogId();
    save(id, name, terms);
    return install(name, terms, selector, id);
  }

  private void save(long id, SubscriptionName name, DurableTerms terms) {
    ByteWriter entry = new ByteWriter().text(name.clientId()).text(name.name());
    terms.write(entry);
    core.store.put(KEY + id, entry.toBytes());
    core.destinations.changedBatch = core.store.openBatch();
  }

  private Durable find(SubscriptionName name) throws Refusal {
    Durable durable = durables.get(name);
    if (durable == null) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION, "No durable subscription exists for " + name);
    }
    return durable;
  }

  private Durable findIdle(SubscriptionName name) throws Refusal {
    Durable durable = find(name);
    checkIdle(name, durable);
    return durable;
  }

  private static void checkIdle(SubscriptionName name, Durable durable) throws Refusal {
    if (durable.subscription.dispatcher.hasConsumers()) {
      throw new Refusal(Refusal.Kind.IN_USE, "Durable consumer is in use for " + name);
    }
  }

  private void replayPast(Subscription subscription, ConsumerDetails consumer) {
    if (consumer.retroactive()) {
      core.retained.sendTo(subscription, true);
    }
    for (Destination name : subscription.topics) {
      for (Place topic : core.destinations.matching(name)) {
        if (consumer.retroactive() || topic.policy.alwaysRetroactive()) {
          ((Topic) topic)
              .replayTo(subscription, core.clock.epochMillis(), core.store.latestBatch());
        }
      }
    }
  }

  private void remove(SubscriptionName name, Durable durable, ConnectionDetails by) {
    delete(name, durable);
    if (!durable.subscription.topics.isEmpty()) {
      core.events.accept(
          new Event.SubscriptionRemoved(by, durable.terms.destination(), name.name()));
    }
  }

  private void delete(SubscriptionName name, Durable durable) {
    durables.remove(name);
    core.endpoints.add(-Weights.of(name, durable.terms));
    core.store.delete(KEY + durable.id);
    core.store.delete(POSITION_KEY + durable.id);
    core.destinations.changedBatch = core.store.openBatch();
    close(durable.subscription);
  }

  private Durable install(
      SubscriptionName name, DurableTerms terms, @Nullable Selector selector, long id) {
    Supplier<@Nullable String> local = localOf(name, terms.noLocal());
    var durable =
        new Durable(
            name, register(terms.destination(), core.store.backlog(id), selector, local), terms);
    durable.subscription.dispatcher.subscriber = name.clientId() + ":" + name.name();
    durable.subscription.bridgeClientId = terms.bridged() ? name.clientId() : null;
    durables.put(name, durable);
    core.endpoints.add(Weights.of(name, terms));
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

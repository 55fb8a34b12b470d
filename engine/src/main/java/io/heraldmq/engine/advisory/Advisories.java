package io.heraldmq.engine.advisory;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Policies;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.config.PolicySwitch;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventSink;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.store.Body;
import io.heraldmq.store.Store;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes events as advisories. Their topics are only names: nothing is kept for a topic that
 * nobody watches, and no traffic advisory is built for one.
 */
public final class Advisories implements EventSink {
  private static final int MOST_CACHED_ROUTES = 16_384;

  /** What a family's events at one destination come to. */
  private record Route(Destination topic, List<Feed> feeds, boolean announced, boolean withBody) {}

  private static final class Audience {
    final Set<Feed> feeds = new LinkedHashSet<>();
    final Map<@Nullable Destination, Route> routes = new HashMap<>();
  }

  private final EngineConfig config;
  private Policies policies;
  private boolean guarded;
  private final Store store;
  private final LongSupplier clockMillis;
  private final History history;
  private final PresentState state = new PresentState();
  private final AdvisoryMessages messages;
  private final Map<Family, Audience> audiences = new EnumMap<>(Family.class);
  private long historyChanges;

  public Advisories(
      EngineConfig config, Store store, LongSupplier newBacklogId, LongSupplier clockMillis) {
    this.config = config;
    policies = config.policies();
    guarded = config.grants() != null;
    this.store = store;
    this.clockMillis = clockMillis;
    history = new History(store, newBacklogId, config.history());
    messages = new AdvisoryMessages(state, "ID:herald-advisories-" + UUID.randomUUID());
    for (Family family : Family.values()) {
      audiences.put(family, new Audience());
    }
  }

  public void reconfigure(EngineConfig reloaded) {
    policies = reloaded.policies();
    guarded = reloaded.grants() != null;
    audiences.values().forEach(audience -> audience.routes.clear());
  }

  public void setOrigin(Origin origin) {
    messages.setOrigin(origin);
  }

  @Override
  public boolean wantsAny(EventType type) {
    return !audience(Family.of(type, null)).feeds.isEmpty();
  }

  @Override
  public boolean wants(EventType type, Destination destination) {
    if (!wantsAny(type)) {
      return false;
    }
    Route route = route(Family.of(type, destination), destination);
    return route.announced() && !route.feeds().isEmpty();
  }

  @Override
  public void accept(Event event) {
    Family family = Family.of(event.type(), event.destination());
    Route route = route(family, event.destination());
    if (!config.advisorySupport() || !(route.announced() || family == Family.DISCARDED)) {
      return;
    }
    var stamped = new Stamped(fitToShow(event), history.nextSequence(), nowMillis());
    state.apply(family, stamped);
    Message message = messages.of(stamped, route.topic(), route.withBody());
    boolean recorded = !event.type().isTraffic();
    if (recorded) {
      long before = store.changeCount();
      history.record(message, stamped.timeMillis());
      historyChanges += store.changeCount() - before;
    }
    var advisory = new Body(message);
    for (Feed feed : route.feeds()) {
      if (route.announced() || feed.readsHistory()) {
        feed.offerLive(advisory, recorded);
      }
    }
  }

  /** Notes a destination that was there before this start. That is state, but no event. */
  public void onRestored(Destination destination) {
    var event = new Event.OfDestination(EventType.DESTINATION_CREATED, destination, null);
    state.apply(Family.of(event.type(), destination), new Stamped(event, 0, nowMillis()));
  }

  /**
   * Starts a subscriber's feed: from the history if it has a place to resume from, or names one in
   * its selector, and otherwise from the present state.
   *
   * @param resumeAfter where a durable subscription left off
   */
  public Feed subscribe(
      ConsumerDetails consumer,
      @Nullable Selector selector,
      OptionalLong resumeAfter,
      Mailbox mailbox) {
    Destination destination = consumer.destination();
    List<DestinationPattern> patterns =
        AdvisoryNames.patternsOf(destination, "Client " + consumer.clientId());
    // A subscriber to ">" hears advisories among its messages, but did not ask for their past.
    Optional<Destination> named =
        destination.parts().stream().filter(AdvisoryNames::isAdvisory).findFirst();
    OptionalLong selected =
        selector == null ? OptionalLong.empty() : selector.lowerBound(AdvisoryMessages.SEQUENCE);
    OptionalLong after = LongStream.concat(resumeAfter.stream(), selected.stream()).max();
    boolean readsHistory =
        named.isPresent() && (after.isPresent() || consumer.subscriptionName() != null);
    var feed = new Feed(this, mailbox, named.orElse(destination), patterns, selector, readsHistory);
    if (!config.advisorySupport()) {
      return feed;
    }
    Set<Family> families = feed.families();
    for (Family family : families) {
      audience(family).feeds.add(feed);
      audience(family).routes.clear();
    }
    if (named.isPresent() && after.isPresent()) {
      feed.catchUpAfter(after.getAsLong());
    } else if (named.isPresent()) {
      replayState(feed, families);
    }
    return feed;
  }

  /** How many of the store's changes were the history's. No client's reply needs to await those. */
  public long historyChanges() {
    return historyChanges;
  }

  public void beforeFlush() {
    history.saveLatest();
  }

  public void forgetOldEvents() {
    history.trim(nowMillis());
  }

  void remove(Feed feed) {
    for (Audience audience : audiences.values()) {
      if (audience.feeds.remove(feed)) {
        audience.routes.clear();
      }
    }
  }

  /** False for a discard that was recorded although its destination's policy is silent on them. */
  boolean wasAnnounced(Message recorded) {
    Object type = MessageProperties.get(recorded.properties(), AdvisoryMessages.TYPE);
    return !EventType.MESSAGE_DISCARDED.text().equals(type)
        || (recorded.subject() instanceof Message discarded
            && route(Family.DISCARDED, discarded.destination()).announced());
  }

  /** An advisory waits for this batch, so it never tells of something that a crash undoes. */
  long gate() {
    return store.openBatch();
  }

  History history() {
    return history;
  }

  AdvisoryMessages messages() {
    return messages;
  }

  long nowMillis() {
    return clockMillis.getAsLong();
  }

  long spillLimitBytes() {
    return store.limits().spillBytes();
  }

  /** Anyone may follow temporary destinations, so under authorization they name no user or host. */
  private Event fitToShow(Event event) {
    if (guarded
        && event instanceof Event.OfDestination of
        && of.destination().isTemporary()
        && of.connection() != null) {
      String id = of.connection().connectionId();
      return new Event.OfDestination(
          of.type(), of.destination(), new ConnectionDetails(id, "", null, "", false));
    }
    return event;
  }

  private void replayState(Feed feed, Set<Family> families) {
    for (Stamped stamped : state.in(families)) {
      Destination at = stamped.event().destination();
      Destination topic = Family.of(stamped.event().type(), at).topic(at);
      if (feed.matches(topic)) {
        feed.offerState(messages.of(stamped, topic, false));
      }
    }
  }

  private Audience audience(Family family) {
    return requireNonNull(audiences.get(family));
  }

  private Route route(Family family, @Nullable Destination at) {
    Audience audience = audience(family);
    Destination key = family.perDestination ? at : null;
    Route route = audience.routes.get(key);
    if (route == null) {
      if (audience.routes.size() >= MOST_CACHED_ROUTES) {
        audience.routes.clear();
      }
      Destination topic = family.topic(key);
      Policy policy = key == null ? Policy.DEFAULT : policies.of(key);
      PolicySwitch needed = family.policySwitch();
      boolean announced =
          (family == Family.PRODUCER && key == null)
              ? config.anonymousProducerAdvisorySupport()
              : needed == null || policy.advisories().contains(needed);
      List<Feed> feeds = audience.feeds.stream().filter(feed -> feed.matches(topic)).toList();
      route = new Route(topic, feeds, announced, policy.includeBodyForAdvisory());
      // Temporary names come and go without end, and are not worth keeping unless someone watches.
      if (key == null || !key.isTemporary() || !feeds.isEmpty()) {
        audience.routes.put(key, route);
      }
    }
    return route;
  }
}

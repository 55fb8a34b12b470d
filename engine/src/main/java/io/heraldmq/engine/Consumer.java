package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.Grants;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Sharing;
import io.heraldmq.message.selector.InvalidSelectorException;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.store.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One consumer or browser: where it is attached, and whether it may be sent another message. */
final class Consumer implements Destinations.Interest {
  // The stock client's own watcher of temporary destinations lives in this session.
  private static final long BUILT_IN_SESSION = -1;
  private static final long NO_CREDIT = -1;
  private static final int BUILT_IN_ROOM = 16;
  private static final int USUALLY_ALLOWED_OPEN = 1_000;
  private static final int ALWAYS_ALLOWED_OPEN = 100;
  private static final int LONGEST_CAUSE = 4_096;
  private static final int CAUSE_CHARACTERS_PER_WEIGHT = 1_024;
  private static final Logger LOG = LoggerFactory.getLogger(Consumer.class);

  private enum Pull {
    NONE,
    WAITING,
    NOW_OR_NEVER
  }

  final Client client;
  final ConsumerDetails details;
  final Acknowledgements acknowledgements;

  final Pace pace;

  /** Set if it stands in for consumers of another broker. */
  final @Nullable Forwarding forwarding;

  private final Core core;
  private final @Nullable Selector selector;
  private final List<Destination> queues;
  private final List<Destination> topics;
  private final boolean builtInWatcher;
  final InFlight inFlight;
  private final List<Attachment> attachments = new ArrayList<>(1);
  private final Set<Attachment> awaitingRoom = new LinkedHashSet<>(2);

  private final List<Delivery> keptUntilClosed = new ArrayList<>(0);
  private @Nullable Subscription subscription;
  private @Nullable Subscription durableSubscription;
  private @Nullable SubscriptionName sharedName;
  private @Nullable AdvisoryMailbox advisories;
  private int prefetch;
  private long deliveredCount;
  private long creditUpTo = NO_CREDIT;
  private Pull pull = Pull.NONE;

  private boolean warnedOfHoarding;
  private int unfinishedDeadLetters;
  private boolean browsed;
  private boolean closed;

  Consumer(Core core, Client client, ConsumerDetails details) throws Refusal {
    this.core = core;
    this.client = client;
    this.details = details;
    forwarding =
        details.brokerPath().isEmpty()
            ? null
            : new Forwarding(requireNonNull(client.link), details.brokerPath());
    selector = parseSelector(details.selector());
    queues = details.destination().parts().stream().filter(Destination::isQueue).toList();
    topics = Subscriptions.topicsOf(details.destination());
    builtInWatcher =
        details.id().session() == BUILT_IN_SESSION && queues.isEmpty() && topics.isEmpty();
    inFlight = new InFlight(core.unacknowledged);
    acknowledgements = new Acknowledgements(core, this, inFlight);
    if (builtInWatcher) {
      // Every connection has one, and its lazy acknowledgements would have us keep 750 for each.
      acknowledgements.stopTracking();
    }
    pace = new Pace(core, this);
    prefetch = granted(details.prefetch());
  }

  void open() throws Refusal {
    Destination destination = details.destination();
    boolean named = destination.isTopic() && details.subscriptionName() != null;
    boolean isDurable = named && details.sharing() != Sharing.TRANSIENT;
    if (destination.parts().isEmpty()
        || (details.browser() && queues.size() < destination.parts().size())
        || (named && !queues.isEmpty())
        || (isDurable && topics.stream().anyMatch(Destination::isTemporary))
        || (details.sharing() != Sharing.NONE
            && (!named || topics.size() < destination.parts().size()))) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION, "This kind of consumer cannot read " + destination);
    }
    client.access.check(Grants.Right.READ, destination);
    core.destinations.prepareFor(queues, client);
    core.destinations.prepareFor(topics, client);
    Subscriptions.Durable durable = null;
    if (isDurable) {
      durable = core.subscriptions.resume(client, details, selector);
      durableSubscription = durable.subscription;
      attach(durable.subscription.dispatcher, null);
    } else if (named) {
      SubscriptionName name = SubscriptionName.of(client, details);
      attach(core.subscriptions.shared.join(name, details, selector).dispatcher, null);
      sharedName = name;
    } else if (!topics.isEmpty()) {
      subscription = core.subscriptions.open(details, selector);
      attach(subscription.dispatcher, null);
    }
    if (forwarding != null && !topics.isEmpty()) {
      forwarding.serve(requireNonNull(subscription != null ? subscription : durableSubscription));
    }
    core.destinations.register(this, queues);
    core.endpoints.add(Weights.of(details));
    announce(EventType.CONSUMER_STARTED, null);
    if (details.sharing() == Sharing.NONE && forwarding == null && readsAdvisories()) {
      boolean resumes = destination.parts().stream().anyMatch(AdvisoryNames::isAdvisory);
      advisories = new AdvisoryMailbox(core, this, selector, resumes ? durable : null);
    }
    if (attachments.isEmpty()) {
      onExhausted();
    }
  }

  void close(long lastSeen, String reason, boolean orderly) {
    closed = true;
    core.endpoints.add(-Weights.of(details));
    core.hoarders.remove(this);
    core.pullTimers.cancel(this);
    core.destinations.unregister(this);
    attachments.forEach(attachment -> attachment.dispatcher.detach(attachment));
    attachments.clear();
    if (forwarding != null) {
      forwarding.link.shipping.takeBack(this);
    }
    acknowledgements.returnAll(lastSeen, orderly);
    keptUntilClosed.forEach(
        delivery -> delivery.source.putBack(requireNonNull(delivery.entry), 0, true));
    core.unacknowledged.add(-keptUntilClosed.size());
    if (subscription != null) {
      core.subscriptions.close(subscription);
    }
    if (sharedName != null) {
      core.subscriptions.shared.onConsumerLeft(sharedName);
    }
    if (advisories != null) {
      advisories.close();
    }
    announce(EventType.CONSUMER_STOPPED, reason);
  }

  void setNoLocal(boolean noLocal) {
    Subscription own = subscription != null ? subscription : durableSubscription;
    if (own != null) {
      var name =
          new SubscriptionName(
              client.details().clientId(), requireNonNullElse(details.subscriptionName(), ""));
      core.subscriptions.setNoLocal(own, name, noLocal);
    }
  }

  boolean drain() {
    if (subscription == null) {
      return false;
    }
    subscription.draining = true;
    attachments.forEach(attachment -> attachment.dispatcher.ask(attachment));
    return true;
  }

  void sendRetained() {
    Subscription own = subscription != null ? subscription : durableSubscription;
    if (own != null) {
      core.retained.sendTo(own, false);
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** False if it reads advisories only. */
  boolean readsMessages() {
    return !queues.isEmpty() || !topics.isEmpty();
  }

  /** Only to be read. */
  List<Attachment> attachments() {
    return attachments;
  }

  boolean isPulling() {
    return pull != Pull.NONE;
  }

  long deliveredCount() {
    return deliveredCount;
  }

  int unacknowledgedCount() {
    return inFlight.openCount();
  }

  boolean isBuiltInWatcher() {
    return builtInWatcher;
  }

  int prefetch() {
    return prefetch;
  }

  int freeWindow() {
    return (int)
        Math.max(0, usesCredit() ? creditUpTo - deliveredCount : prefetch - inFlight.inWindow());
  }

  /** Whether its client grants deliveries, and acknowledgements make no room. */
  boolean usesCredit() {
    return creditUpTo != NO_CREDIT;
  }

  void setCredit(long upTo, boolean drain) {
    creditUpTo = upTo;
    // For the policies that are stated in terms of a prefetch.
    prefetch = Math.max(prefetch, freeWindow());
    pull = drain && freeWindow() > 0 ? Pull.NOW_OR_NEVER : Pull.NONE;
    wake();
    if (pull != Pull.NONE) {
      attachments.forEach(attachment -> attachment.dispatcher.ask(attachment));
      onExhausted();
    }
  }

  void setPrefetch(int asked) {
    prefetch = granted(asked);
    wake();
  }

  void pull(long timeoutMillis) {
    if (prefetch > 0) {
      return;
    }
    pull = timeoutMillis < 0 ? Pull.NOW_OR_NEVER : Pull.WAITING;
    core.pullTimers.cancel(this);
    if (timeoutMillis > 0) {
      core.pullTimers.start(this, core.clock.steadyMillis() + timeoutMillis);
    }
    attachments.forEach(attachment -> attachment.dispatcher.ask(attachment));
    onExhausted();
  }

  /** Whether it must be told if there is nothing for it. */
  boolean awaitsAnswer() {
    return pull == Pull.NOW_OR_NEVER || details.browser() || isDraining();
  }

  void endPull() {
    if (usesCredit()) {
      creditUpTo = deliveredCount;
    }
    pull = Pull.NONE;
    core.pullTimers.cancel(this);
    client.endOfMessages(details);
  }

  /** If not, {@link #wake} puts it back in line once there may be. */
  boolean hasRoom(Attachment asker) {
    boolean room =
        builtInWatcher
            ? client.outbox.hasRoom(BUILT_IN_ROOM)
            : hasWindowFor(asker.dispatcher)
                && client.peer().hasRoomFor(details)
                && !isHoarding()
                && client.outbox.hasRoom(1);
    if (!room) {
      awaitingRoom.add(asker);
    }
    return room;
  }

  void wake() {
    if (awaitingRoom.isEmpty() || closed) {
      return;
    }
    List<Attachment> waking = new ArrayList<>(awaitingRoom);
    awaitingRoom.clear();
    // The first to be woken takes all the room, so they take turns at being first.
    Collections.rotate(waking, -1);
    waking.forEach(attachment -> attachment.dispatcher.wake(attachment));
  }

  void deliver(Delivery delivery) {
    if (pull != Pull.NONE && (!usesCredit() || freeWindow() <= 1)) {
      pull = Pull.NONE;
      core.pullTimers.cancel(this);
    }
    deliveredCount++;
    if (forwarding != null) {
      forwarding.windows.add(delivery);
    }
    client.peer().onDispatched(delivery);
    client.outbox.add(delivery);
    if (acknowledgements.isTracking() && isPlainSubscriber() && isOverQuota(ALWAYS_ALLOWED_OPEN)) {
      acknowledgements.stopTracking();
    }
    if (acknowledgements.isTracking() || delivery.entry == null) {
      inFlight.add(delivery);
      return;
    }
    if (!builtInWatcher) {
      inFlight.addUntracked(delivery.id());
    }
    delivery.source.consume(delivery.entry, this);
  }

  /** One of its backlogs has nothing more for it. */
  void onExhausted() {
    boolean browseEnds =
        details.browser() && ((prefetch == 0 || usesCredit()) ? pull != Pull.NONE : !browsed);
    if ((pull == Pull.NOW_OR_NEVER || browseEnds || isDraining())
        && attachments.stream().allMatch(attachment -> attachment.exhausted)) {
      browsed = true;
      endPull();
    }
  }

  /** Its backlog was destroyed. */
  void onGone(Attachment attachment) {
    attachment.dispatcher.detach(attachment);
    attachments.remove(attachment);
    awaitingRoom.remove(attachment);
    onExhausted();
  }

  /** Keeps a message from this consumer, which gave it up, without taking it from its queue. */
  void keepUntilClosed(Delivery delivery) {
    keptUntilClosed.add(delivery);
    core.unacknowledged.add(1);
  }

  /** A dead letter may wait long for disk. Until it is done, it counts as unacknowledged. */
  void giveUp(Dispatcher source, Entry entry, String cause) {
    String text = cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE));
    int weight = 1 + text.length() / CAUSE_CHARACTERS_PER_WEIGHT;
    unfinishedDeadLetters++;
    core.unacknowledged.add(weight);
    core.deadLetters.read(
        source,
        entry,
        message -> {
          if (message != null) {
            core.deadLetters.poison(source, entry, message, text);
          }
          unfinishedDeadLetters--;
          core.unacknowledged.add(-weight);
        });
  }

  long keptCount(Dispatcher source) {
    return keptUntilClosed.stream().filter(delivery -> delivery.source.equals(source)).count();
  }

  void attach(Dispatcher dispatcher, @Nullable Selector filter) {
    Attachment attachment = dispatcher.attach(this, filter);
    attachments.add(attachment);
    dispatcher.wake(attachment);
  }

  @Override
  public void join(Place place) {
    if (forwarding != null && !forwarding.link.rules().carries(place.name)) {
      return;
    }
    if (core.shardRules != null && core.shardRules.isStray(place.name)) {
      // A wildcard finds its messages where they are going, as the queue's other consumers do.
      return;
    }
    place.joinCount++;
    attach(((Queue) place).dispatcher, selector);
  }

  /**
   * A client that receives but never acknowledges would otherwise fill the heap with deliveries.
   */
  private boolean isHoarding() {
    // Within its prefetch, a client may rightly be saving up its acknowledgements.
    int allowed =
        core.unacknowledged.isSpentTwiceOver()
            ? ALWAYS_ALLOWED_OPEN
            : Math.max(USUALLY_ALLOWED_OPEN, Math.min(prefetch, Short.MAX_VALUE));
    if (isPlainSubscriber() || !isOverQuota(allowed)) {
      return false;
    }
    core.hoarders.add(this);
    if (pull == Pull.NOW_OR_NEVER) {
      endPull();
    }
    if (!warnedOfHoarding) {
      warnedOfHoarding = true;
      LOG.warn(
          "{}. Consumer {} of client {} holds {} of them, and gets no more until it acknowledges some.",
          core.unacknowledged.describe(),
          details.id(),
          details.clientId(),
          heldCount());
    }
    return true;
  }

  private boolean hasWindowFor(Dispatcher source) {
    return forwarding == null
        ? (pull != Pull.NONE || freeWindow() > 0)
        : (forwarding.windows.hasRoom(source, prefetch)
            && forwarding.link.shipping.mayTakeFrom(source));
  }

  private boolean readsAdvisories() {
    Destination destination = details.destination();
    return client.peer().takesAdvisoriesByWildcard()
        ? AdvisoryNames.reachesAdvisories(destination)
        : AdvisoryNames.isAdvisory(destination);
  }

  private boolean isDraining() {
    return subscription != null && subscription.draining;
  }

  private int heldCount() {
    return inFlight.openCount() + keptUntilClosed.size() + unfinishedDeadLetters;
  }

  private boolean isOverQuota(int allowedOpen) {
    return heldCount() >= allowedOpen && core.unacknowledged.isSpent();
  }

  /** One with credit is not, since it may give a message back. */
  private boolean isPlainSubscriber() {
    return queues.isEmpty() && details.subscriptionName() == null && !usesCredit();
  }

  private int granted(int asked) {
    if (forwarding != null) {
      return asked;
    }
    return Math.max(
        0, core.destinations.policyOf(details.destination()).prefetch().grant(details, asked));
  }

  /** Consumers of advisories cause none. */
  private void announce(EventType type, @Nullable String reason) {
    if (readsMessages()) {
      core.events.accept(new Event.OfConsumer(type, client.details(), details, reason));
    }
  }

  /** Null for one that is absent or blank. */
  static @Nullable Selector parseSelector(@Nullable String text) throws Refusal {
    try {
      return text == null || text.isBlank() ? null : Selector.parse(text);
    } catch (InvalidSelectorException e) {
      throw new Refusal(Refusal.Kind.INVALID_SELECTOR, requireNonNull(e.getMessage()));
    }
  }
}

package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.selector.InvalidSelectorException;
import io.heraldmq.message.selector.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One consumer or browser: where it is attached, and whether it may be sent another message. */
final class Consumer implements Destinations.Interest {
  // The stock client's own watcher of temporary destinations lives in this session.
  private static final long BUILT_IN_SESSION = -1;
  private static final int BUILT_IN_ROOM = 16;

  private enum Pull {
    NONE,
    WAITING,
    NOW_OR_NEVER
  }

  final Client client;
  final ConsumerDetails details;
  final Acknowledgements acknowledgements;

  /** Whether it has been announced as slow, and has not caught up since. */
  boolean slow;

  private final Core core;
  private final @Nullable Selector selector;
  private final List<Destination> queues;
  private final List<Destination> topics;
  private final boolean builtInWatcher;
  private final InFlight inFlight = new InFlight();
  private final List<Attachment> attachments = new ArrayList<>(1);
  private final List<Delivery> keptUntilClosed = new ArrayList<>(0);
  private @Nullable Subscription subscription;
  private @Nullable AdvisoryMailbox advisories;
  private int prefetch;
  private Pull pull = Pull.NONE;
  private boolean ranOutOfRoom;
  private boolean browsed;
  private boolean closed;

  Consumer(Core core, Client client, ConsumerDetails details) throws Refusal {
    this.core = core;
    this.client = client;
    this.details = details;
    selector = parse(details.selector());
    queues = details.destination().parts().stream().filter(Destination::isQueue).toList();
    topics = Subscriptions.topicsOf(details.destination());
    builtInWatcher =
        details.id().session() == BUILT_IN_SESSION && queues.isEmpty() && topics.isEmpty();
    acknowledgements = new Acknowledgements(core, this, inFlight);
    prefetch = granted(details.prefetch());
  }

  void open() throws Refusal {
    Destination destination = details.destination();
    String durableName = destination.isTopic() ? details.subscriptionName() : null;
    if (destination.parts().isEmpty()
        || (details.browser() && queues.size() < destination.parts().size())
        || (durableName != null && (destination.isTemporary() || !queues.isEmpty()))) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION, "This kind of consumer cannot read " + destination);
    }
    core.destinations.prepareFor(queues, client.details());
    core.destinations.prepareFor(topics, client.details());
    Subscriptions.Durable durable = null;
    if (durableName != null) {
      durable = core.subscriptions.resume(client.details(), durableName, details, selector);
      attach(durable.subscription.dispatcher, null);
    } else if (!topics.isEmpty()) {
      subscription = core.subscriptions.open(details, selector);
      attach(subscription.dispatcher, null);
    }
    core.destinations.register(this, queues);
    announce(EventType.CONSUMER_STARTED, null);
    if (AdvisoryNames.reachesAdvisories(destination)) {
      boolean resumes = destination.parts().stream().anyMatch(AdvisoryNames::isAdvisory);
      advisories = new AdvisoryMailbox(core, this, selector, resumes ? durable : null);
    }
    if (attachments.isEmpty()) {
      onExhausted();
    }
  }

  void close(long lastSeen, String reason, boolean orderly) {
    closed = true;
    core.pullTimers.cancel(this);
    core.destinations.unregister(this);
    attachments.forEach(attachment -> attachment.dispatcher.detach(attachment));
    attachments.clear();
    acknowledgements.returnAll(lastSeen, orderly);
    keptUntilClosed.forEach(delivery -> delivery.source.putBack(requireNonNull(delivery.entry), 0));
    if (subscription != null) {
      core.subscriptions.close(subscription);
    }
    if (advisories != null) {
      advisories.close();
    }
    announce(EventType.CONSUMER_STOPPED, reason);
  }

  boolean isClosed() {
    return closed;
  }

  boolean isBuiltInWatcher() {
    return builtInWatcher;
  }

  int prefetch() {
    return prefetch;
  }

  int freeWindow() {
    return Math.max(0, prefetch - inFlight.inWindow());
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

  void endPull() {
    pull = Pull.NONE;
    core.pullTimers.cancel(this);
    client.endOfMessages(details);
  }

  /** If not, {@link #wake} puts it back in line once there may be. */
  boolean hasRoom() {
    boolean room =
        builtInWatcher
            ? client.outbox.hasRoom(BUILT_IN_ROOM)
            : (pull != Pull.NONE || freeWindow() > 0) && client.outbox.hasRoom(1);
    ranOutOfRoom |= !room;
    return room;
  }

  void wake() {
    if (ranOutOfRoom) {
      ranOutOfRoom = false;
      attachments.forEach(attachment -> attachment.dispatcher.wake(attachment));
    }
  }

  void deliver(Delivery delivery) {
    if (pull != Pull.NONE) {
      pull = Pull.NONE;
      core.pullTimers.cancel(this);
    }
    client.outbox.add(delivery);
    if (builtInWatcher && delivery.entry != null) {
      // Every connection has one, and its lazy acknowledgements would have us keep 750 for each.
      delivery.source.consume(delivery.entry, this);
    } else {
      inFlight.add(delivery);
    }
  }

  /** One of its backlogs has nothing more for it. */
  void onExhausted() {
    boolean browseEnds = details.browser() && (prefetch == 0 ? pull != Pull.NONE : !browsed);
    if ((pull == Pull.NOW_OR_NEVER || browseEnds)
        && attachments.stream().allMatch(attachment -> attachment.exhausted)) {
      browsed = true;
      endPull();
    }
  }

  /** Its backlog was destroyed. */
  void onGone(Attachment attachment) {
    attachment.dispatcher.detach(attachment);
    attachments.remove(attachment);
    onExhausted();
  }

  /** Keeps a message from this consumer, which gave it up, without taking it from its queue. */
  void keepUntilClosed(Delivery delivery) {
    keptUntilClosed.add(delivery);
  }

  void attach(Dispatcher dispatcher, @Nullable Selector filter) {
    Attachment attachment = dispatcher.attach(this, filter);
    attachments.add(attachment);
    dispatcher.wake(attachment);
  }

  @Override
  public void join(Place place) {
    attach(((Queue) place).dispatcher, selector);
  }

  private int granted(int asked) {
    return Math.max(
        0, core.destinations.policyOf(details.destination()).prefetch().grant(details, asked));
  }

  /** Consumers of advisories cause none. */
  private void announce(EventType type, @Nullable String reason) {
    if (!queues.isEmpty() || !topics.isEmpty()) {
      core.events.accept(new Event.OfConsumer(type, client.details(), details, reason));
    }
  }

  private static @Nullable Selector parse(@Nullable String text) throws Refusal {
    try {
      return text == null || text.isBlank() ? null : Selector.parse(text);
    } catch (InvalidSelectorException e) {
      throw new Refusal(Refusal.Kind.INVALID_SELECTOR, requireNonNull(e.getMessage()));
    }
  }
}

package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.advisory.Advisories;
import io.heraldmq.engine.advisory.Origin;
import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Grants;
import io.heraldmq.engine.config.Policies;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventSink;
import io.heraldmq.message.Destination;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Body;
import io.heraldmq.store.Store;
import io.heraldmq.store.StoreListener;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of one engine, which reach each other through this. */
final class Core implements StoreListener, CommitPacer.Commits {
  private static final String NEXT_ID_KEY = "next-backlog-id";

  final EngineConfig config;
  final Clock clock;
  final Supplier<UUID> uuids;
  final Store store;

  final Turns turns;
  final CommitPacer pacer;
  final Advisories advisories;
  final EventSink events;
  final Clients clients = new Clients();
  final Destinations destinations;
  final Subscriptions subscriptions;
  final Router router;
  final DeadLetters deadLetters;
  final Transactions transactions;
  final FlowControl flowControl;
  final VirtualDestinations virtualDestinations;
  final SendOnce sendOnce;
  final Scheduler scheduler;
  final Links links;
  final Sessions sessions;
  final RetainedMessages retained;
  final Tracing tracing;
  final long startedMillis;

  /** What passed through the backlogs that are gone. */
  final Counters retired = new Counters();

  /** The time of the latest tick, for the message path, where reading the clock would cost. */
  long tickMillis;

  final Quotas quotas;
  final Quota endpoints;
  final Quota parkedBytes;
  final Quota outboxBytes;
  final Quota unacknowledged;

  /** The consumers that get nothing until that quota has room. */
  final Set<Consumer> hoarders = new LinkedHashSet<>();

  final PullTimers pullTimers = new PullTimers();

  private final java.util.function.Consumer<Throwable> onFailure;
  private final List<Outbox> awaitingCommit = new ArrayList<>();
  private final List<Service> services;
  private final ProducerId ownProducer;
  private long lastOwnSequence;
  private long lastDeliveryId;
  private @Nullable Origin origin;

  boolean stopping;

  /** Null unless this engine is one group of several. */
  @Nullable ShardRules shardRules;

  // These two are reloaded, so use them and not the config's.
  Policies policies;
  @Nullable Grants grants;

  Core(EngineConfig config, Host host) throws IOException {
    this.config = config;
    policies = config.policies();
    grants = config.grants();
    clock = host.clock();
    uuids = host.uuids();
    ownProducer = new ProducerId("ID:herald-" + uuids.get(), 0, 0);
    onFailure = host.onFailure();
    quotas = new Quotas(host.ceiling());
    endpoints = quotas.ofThings("consumers, producers and durable subscriptions", 4_096, 1_536);
    parkedBytes = quotas.ofBytes("sends that wait for space", 16);
    outboxBytes = quotas.ofSharedBytes("deliveries that wait for their sockets", 16);
    unacknowledged = quotas.ofThings("unacknowledged messages", 1_024, 224);
    links = new Links(this);
    sessions = new Sessions(this);
    retained = new RetainedMessages(this);
    store = new Store(host.disk(), host.limits(), host.threads(), this, host.log());
    turns = new Turns(host.threads().owner(), host.afterInput(), clock, this::flushStore);
    pacer = new CommitPacer(this, clock::steadyMillis, host.alarm());
    advisories = new Advisories(config, store, this::newBacklogId, clock::epochMillis, uuids.get());
    events = advisories;
    tracing = new Tracing(this);
    startedMillis = clock.epochMillis();
    tickMillis = startedMillis;
    destinations = new Destinations(this);
    subscriptions = new Subscriptions(this);
    router = new Router(this);
    deadLetters = new DeadLetters(this);
    transactions = new Transactions(this);
    flowControl = new FlowControl(this);
    virtualDestinations = new VirtualDestinations(this);
    sendOnce = new SendOnce(this);
    scheduler = new Scheduler(this);
    services = List.of(scheduler.requests, new Statistics(this), new Migrations(this));
    // Above every ID of an earlier run, unless that averaged a billion deliveries a second.
    lastDeliveryId = clock.epochMillis() << 20;
  }

  void setOrigin(Origin origin) {
    this.origin = origin;
    advisories.setOrigin(origin);
  }

  Origin origin() {
    return requireNonNull(origin);
  }

  @Nullable Service serviceAt(Destination destination) {
    for (int i = 0; i < services.size(); i++) {
      if (services.get(i).listensAt(destination)) {
        return services.get(i);
      }
    }
    return null;
  }

  /** Those of the queues and subscriptions. */
  Stream<Dispatcher> dispatchers() {
    return Stream.concat(destinations.dispatchers(), subscriptions.dispatchers());
  }

  /** For a message of the broker's own making. */
  MessageId newMessageId() {
    return new MessageId(ownProducer, ++lastOwnSequence);
  }

  long nextDeliveryId() {
    return ++lastDeliveryId;
  }

  long lastDeliveryId() {
    return lastDeliveryId;
  }

  /** Never used twice, so that an old reference cannot find a new backlog. */
  long newBacklogId() {
    byte[] saved = store.catalog().get(NEXT_ID_KEY);
    long id = saved == null ? 1 : new ByteReader(saved).number();
    store.put(NEXT_ID_KEY, new ByteWriter().number(id + 1).toBytes());
    return id;
  }

  /** Gives the rest of each key with this prefix, and its value, oldest first. */
  void readCatalog(String prefix, BiConsumer<String, ByteReader> reader) {
    store
        .catalog()
        .forEach(
            (key, value) -> {
              if (key.startsWith(prefix)) {
                reader.accept(key.substring(prefix.length()), new ByteReader(value));
              }
            });
  }

  /** Rises with each change that a client's reply must wait for. */
  long changeCount() {
    return store.changeCount() - advisories.historyChanges() - tracing.changeCount();
  }

  /** Runs the action once every change so far would outlast a crash. */
  void whenDurable(Runnable action) {
    store.whenCommitted(store.latestBatch(), action);
    turns.request();
  }

  void awaitCommit(Outbox outbox) {
    awaitingCommit.add(outbox);
  }

  @Override
  public long openBatch() {
    return store.openBatch();
  }

  @Override
  public boolean isCommitted(long batch) {
    return store.isCommitted(batch);
  }

  @Override
  public void setHeld(boolean held) {
    store.holdCommits(held);
    turns.request();
  }

  @Override
  public void onProgress() {
    pacer.onProgress();
    awaitingCommit.forEach(Outbox::onCommitted);
    awaitingCommit.clear();
    turns.request();
  }

  @Override
  public void onFailure(Throwable cause) {
    turns.stop();
    onFailure.accept(cause);
  }

  @Override
  public void onDamaged(Backlog backlog, String text) {
    if (!stopping) {
      Optional<Dispatcher> holder =
          dispatchers().filter(each -> each.backlog.equals(backlog)).findAny();
      events.accept(new Event.Damaged(holder.map(each -> each.name).orElse(null), text));
      turns.request();
    }
  }

  @Override
  public Stream<Body> heldBodies() {
    return transactions.heldBodies();
  }

  private void flushStore() {
    flowControl.retry();
    advisories.beforeFlush();
    store.flush();
    pacer.noteSealed();
  }
}

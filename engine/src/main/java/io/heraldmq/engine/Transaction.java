package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TransactionId;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Body;
import io.heraldmq.store.Entry;
import io.heraldmq.store.SentNumbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sends and acknowledgements of one transaction, until it ends. */
final class Transaction {
  // A commit makes all its index entries at once, before any can leave memory.
  private static final int COPIES_FOR_ONE_OPERATION = 4;

  /** A send is routed when the transaction ends, or earlier if its message has to leave memory. */
  private static final class Send {
    @Nullable Body body;
    final List<Leg> legs;
    @Nullable Routing routing;

    Send(@Nullable Body body, List<Leg> legs) {
      this.body = body;
      this.legs = legs;
    }
  }

  /** An entry that a prepared transaction had consumed before a restart. */
  record Recovered(Dispatcher source, Entry entry) {}

  TransactionId id;
  final long begunMillis;

  /** The connection that began it; null once it is prepared, and no connection's. */
  @Nullable Client owner;

  /** The connections that have joined it and not yet said that they are done. */
  final Set<Client> active = new HashSet<>();

  /** Why it can only roll back. */
  @Nullable String failure;

  /** How many of its sends are waiting for space. */
  int parkedSends;

  /** See {@link Shard#joins}. */
  int @Nullable [] joins;

  /** Whether its commit is also that of its parts in other groups. */
  boolean decidesForOthers;

  /** Holds a prepared transaction's messages through a restart. */
  @Nullable Backlog keepsake;

  private final Core core;
  private final TransactionBudget budget;
  private final @Nullable ConnectionDetails sender;
  private final List<Send> sends = new ArrayList<>();
  private final List<Delivery> acknowledged = new ArrayList<>();
  private final List<Recovered> recovered = new ArrayList<>(0);
  private final List<RetainedMessages.Change> recoveredRetained = new ArrayList<>(0);
  private final Map<ProducerId, SentNumbers> sent = new HashMap<>();
  private long cachedBytes;
  private long unwrittenBytes;
  private long sentBytes;
  private int counted;

  Transaction(Core core, TransactionBudget budget, TransactionId id, @Nullable Client owner) {
    this.core = core;
    this.budget = budget;
    this.id = id;
    begunMillis = core.tickMillis;
    this.owner = owner;
    sender = owner == null ? null : owner.details();
  }

  boolean isPrepared() {
    return owner == null;
  }

  boolean isEmpty() {
    return sends.isEmpty() && acknowledged.isEmpty() && recovered.isEmpty();
  }

  int sendCount() {
    return sends.size();
  }

  long sendCountTo(Destination name) {
    return sends.stream()
        .filter(
            send ->
                send.routing == null
                    ? send.legs.stream().anyMatch(leg -> leg.place().name.equals(name))
                    : send.routing.copies().stream()
                        .anyMatch(copy -> copy.destination().equals(name)))
        .count();
  }

  long sentBytes() {
    return sentBytes;
  }

  boolean hasSent(ProducerId ledgerKey, long sequence) {
    SentNumbers numbers = sent.get(ledgerKey);
    return numbers != null && numbers.contains(sequence);
  }

  /** The ledger key is null for a message that may rightly come again. */
  void send(Message message, List<Leg> legs, @Nullable ProducerId ledgerKey, long numbersElsewhere)
      throws Refusal {
    int copies = 0;
    for (int i = 0; i < legs.size(); i++) {
      copies += legs.get(i).place() instanceof Topic topic ? topic.subscriptionCount() : 1;
    }
    count(1 + copies / COPIES_FOR_ONE_OPERATION);
    var body = new Body(message);
    var send = new Send(body, legs);
    sends.add(send);
    sentBytes += body.footprintBytes();
    if (ledgerKey != null) {
      sent.computeIfAbsent(ledgerKey, SentNumbers::new)
          .addWithEarlier(message.id().sequence(), numbersElsewhere);
    }
    if (!budget.tryCache(body.footprintBytes())) {
      unload(send, body);
      return;
    }
    cachedBytes += body.footprintBytes();
    if (message.persistent()
        && !legs.isEmpty()
        && legs.get(0).place() instanceof Queue queue
        && queue.storesMessages()) {
      // Written now, so that the commit has only its own record to wait for.
      core.store.persist(body);
    } else {
      unwrittenBytes += body.footprintBytes();
      core.store.claimDisk(body.footprintBytes());
    }
  }

  void acknowledge(Delivery delivery) throws Refusal {
    count(1);
    delivery.transaction = this;
    acknowledged.add(delivery);
  }

  /** Fixes where each message goes, if that is still open. */
  List<Routing> route() {
    List<Routing> routings = new ArrayList<>(sends.size());
    for (Send send : sends) {
      if (send.routing == null) {
        send.routing = core.router.route(requireNonNull(send.body), send.legs);
      }
      routings.add(send.routing);
    }
    return routings;
  }

  /** The entries that it consumes. */
  Stream<Recovered> consumed() {
    return Stream.concat(
        recovered.stream(),
        acknowledged.stream()
            .map(delivery -> new Recovered(delivery.source, requireNonNull(delivery.entry))));
  }

  void restore(Routing routing) {
    var send = new Send(null, List.of());
    send.routing = routing;
    sends.add(send);
  }

  void restore(Recovered consumed) {
    recovered.add(consumed);
  }

  void restore(RetainedMessages.Change change) {
    recoveredRetained.add(change);
  }

  /** From now on a repeat of one of its sends is a duplicate. */
  void recordSends(boolean durable) {
    sent.values().forEach(numbers -> core.store.ledger().merge(numbers, durable));
    sent.clear();
  }

  void commit() {
    long changesBefore = core.changeCount();
    acknowledged.forEach(delivery -> delivery.consumer.acknowledgements.onCommitted(delivery));
    recovered.forEach(consumed -> consumed.source().consume(consumed.entry(), null));
    List<Routing> routings = route();
    // Its non-persistent messages must not be seen either, if a crash could still undo the rest.
    boolean durable =
        isPrepared()
            || decidesForOthers
            || core.changeCount() != changesBefore
            || routings.stream().anyMatch(Routing::isStored);
    long gate = durable ? core.store.openBatch() : 0;
    for (Routing routing : routings) {
      if (!core.router.publish(routing, gate, sender) && owner != null) {
        // The first copy may still be on its way to disk.
        owner.awaitEverything();
      }
    }
    recoveredRetained.forEach(change -> core.retained.apply(change, gate));
    recordSends(durable);
    release();
  }

  void rollback() {
    acknowledged.forEach(delivery -> delivery.consumer.acknowledgements.onRolledBack(delivery));
    recovered.forEach(consumed -> consumed.source().putBack(consumed.entry(), 0, true));
    release();
  }

  Stream<Body> bodies() {
    return sends.stream()
        .flatMap(send -> send.routing == null ? Stream.of(send.body) : send.routing.bodies());
  }

  private void release() {
    for (Send send : sends) {
      if (send.body == null) {
        forEachTopic(requireNonNull(send.routing), (topic, body) -> topic.unloaded.remove(this));
      }
    }
    budget.release(counted, cachedBytes);
    core.store.claimDisk(-unwrittenBytes);
  }

  private void count(int operations) throws Refusal {
    if (isPrepared()) {
      throw new Refusal(Refusal.Kind.XA_OUT_OF_ORDER, "Transaction " + id + " is already prepared");
    }
    if (budget.operations.isSpent()) {
      failure = budget.operations.describe();
      throw new Refusal(Refusal.Kind.NO_SPACE, failure + ". Commit more often");
    }
    budget.operations.add(operations);
    counted += operations;
  }

  private void unload(Send send, Body body) {
    Routing routing = core.router.route(body, send.legs);
    forEachTopic(routing, (topic, copy) -> topic.onUnloading(this, copy));
    routing.bodies().forEach(core.store::unload);
    send.routing = routing;
    send.body = null;
  }

  private void forEachTopic(Routing routing, BiConsumer<Topic, Body> action) {
    for (Routing.Copy copy : routing.copies()) {
      if (core.destinations.find(copy.destination()) instanceof Topic topic) {
        action.accept(topic, copy.body());
      }
    }
  }
}

package io.heraldmq.engine;

import io.heraldmq.message.TransactionId;
import io.heraldmq.store.Body;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open transactions. A local one is its connection's; any connection may finish an XA one. */
final class Transactions {
  private final Core core;
  private final TransactionBudget budget;
  private final Quota beginnings;
  private final PreparedTransactions store;
  private final Map<TransactionId, Transaction> open = new LinkedHashMap<>();

  Transactions(Core core) {
    this.core = core;
    beginnings = core.quotas.ofThings("open transactions", 8_192, 1_536);
    budget = new TransactionBudget(core.quotas, core.store.cacheBytes() / 4);
    store = new PreparedTransactions(core);
  }

  void restore() {
    store.restore(budget).forEach(transaction -> open.put(transaction.id, transaction));
    beginnings.add(open.size());
  }

  void begin(TransactionId id, Client client) throws Refusal {
    if (!open.containsKey(id)) {
      int length =
          id instanceof TransactionId.Xa xa
              ? xa.globalId().length + xa.branch().length
              : ((TransactionId.Local) id).connectionId().length();
      if (length > Engine.LONGEST_ID) {
        throw new Refusal(
            Refusal.Kind.OUT_OF_ORDER,
            "A transaction's ID may have %d characters".formatted(Engine.LONGEST_ID));
      }
      beginnings.check();
      beginnings.add(1);
      open.put(id, new Transaction(core, budget, id, client));
    }
    find(id, client).active.add(client);
  }

  void end(TransactionId id, Client client) {
    Transaction transaction = open.get(id);
    if (transaction != null) {
      transaction.active.remove(client);
    }
  }

  Transaction find(TransactionId id, Client client) throws Refusal {
    Transaction transaction = usableBy(id, client);
    if (transaction == null) {
      throw new Refusal(
          id instanceof TransactionId.Xa ? Refusal.Kind.XA_UNKNOWN : Refusal.Kind.ROLLED_BACK,
          "Transaction '" + id + "' has not been started, or has ended");
    }
    return transaction;
  }

  @Nullable Transaction usableBy(@Nullable TransactionId id, Client client) {
    Transaction transaction = open.get(id);
    return transaction != null
            && (id instanceof TransactionId.Xa || client.equals(transaction.owner))
        ? transaction
        : null;
  }

  /** Leaves the transaction, if there is one, only able to roll back. */
  void fail(@Nullable TransactionId id, Client by, String reason) {
    Transaction transaction = usableBy(id, by);
    if (transaction != null && !transaction.isPrepared() && transaction.failure == null) {
      transaction.failure = reason;
    }
  }

  /** Returns false if there was nothing to commit, which ends the transaction. */
  boolean prepare(TransactionId id, Client client) throws Refusal {
    Transaction transaction = findSound(id, client);
    if (!(id instanceof TransactionId.Xa)) {
      throw new Refusal(Refusal.Kind.OUT_OF_ORDER, "A local transaction cannot be prepared");
    }
    if (transaction.isPrepared()) {
      client.awaitEverything();
    } else if (transaction.isEmpty()) {
      finish(transaction, Transaction::rollback);
      return false;
    } else {
      transaction.owner = null;
      transaction.active.clear();
      store.save(transaction);
      transaction.recordSends(true);
    }
    return true;
  }

  void commit(TransactionId id, boolean onePhase, Client client) throws Refusal {
    Transaction transaction = findSound(id, client);
    if (!onePhase && !transaction.isPrepared()) {
      throw new Refusal(
          id instanceof TransactionId.Xa ? Refusal.Kind.XA_OUT_OF_ORDER : Refusal.Kind.OUT_OF_ORDER,
          "Transaction '" + id + "' cannot commit in two phases: it has not been prepared");
    }
    finish(transaction, Transaction::commit);
  }

  void rollback(TransactionId id, Client client) throws Refusal {
    // After a reconnection, a client rolls back what died with its earlier connection.
    if (id instanceof TransactionId.Xa || open.containsKey(id)) {
      finish(findToEnd(id, client), Transaction::rollback);
    }
  }

  void rename(TransactionId id, TransactionId.Xa name, Client client) throws Refusal {
    Transaction transaction = findSound(id, client);
    if (transaction.isPrepared() || open.containsKey(name)) {
      throw new Refusal(Refusal.Kind.XA_OUT_OF_ORDER, "Transaction " + id + " is already prepared");
    }
    open.remove(id);
    transaction.id = name;
    open.put(name, transaction);
  }

  void settle(TransactionId id, boolean commit) {
    Transaction transaction = open.get(id);
    if (transaction != null && transaction.isPrepared()) {
      finish(transaction, commit ? Transaction::commit : Transaction::rollback);
    }
  }

  void onClientEnded(Client client) {
    for (Transaction transaction : List.copyOf(open.values())) {
      if (client.equals(transaction.owner)) {
        finish(transaction, Transaction::rollback);
      } else if (transaction.active.remove(client)) {
        fail(transaction.id, client, "a connection that had joined it ended");
      }
    }
  }

  List<Transaction> all() {
    return List.copyOf(open.values());
  }

  List<TransactionId> prepared() {
    return open.values().stream()
        .filter(Transaction::isPrepared)
        .map(transaction -> transaction.id)
        .toList();
  }

  Stream<Body> heldBodies() {
    return open.values().stream().flatMap(Transaction::bodies);
  }

  private Transaction findToEnd(TransactionId id, Client client) throws Refusal {
    if (id instanceof TransactionId.Xa && !open.containsKey(id)) {
      // Its end may still be on its way to disk, and "unknown" tells a coordinator to forget it.
      client.awaitEverything();
    }
    return find(id, client);
  }

  private Transaction findSound(TransactionId id, Client client) throws Refusal {
    Transaction transaction = findToEnd(id, client);
    if (transaction.parkedSends > 0) {
      fail(id, client, "a send of another connection was still waiting for space");
    }
    if (transaction.failure != null) {
      finish(transaction, Transaction::rollback);
      throw new Refusal(
          id instanceof TransactionId.Xa ? Refusal.Kind.XA_ROLLED_BACK : Refusal.Kind.ROLLED_BACK,
          "Transaction '" + id + "' was rolled back: " + transaction.failure);
    }
    return transaction;
  }

  private void finish(Transaction transaction, java.util.function.Consumer<Transaction> ending) {
    open.remove(transaction.id);
    beginnings.add(-1);
    ending.accept(transaction);
    store.forget(transaction);
  }
}

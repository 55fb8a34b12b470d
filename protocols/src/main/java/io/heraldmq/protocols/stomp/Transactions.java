package io.heraldmq.protocols.stomp;

import io.heraldmq.engine.Ack;
import io.heraldmq.engine.Client;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.TransactionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection's open transactions, by the names that its client gave them. */
final class Transactions {
  private static final String HEADER = "transaction";

  static final class Open {
    final TransactionId id;
    final List<Subscriptions.Taken> acknowledged = new ArrayList<>();

    /** The engine cannot take a dead letter back, so these wait for the commit. */
    final List<Subscriptions.Taken> rejected = new ArrayList<>();

    /** Why it can only roll back. */
    @Nullable String failure;

    private Open(TransactionId id) {
      this.id = id;
    }
  }

  private final Client client;
  private final Subscriptions subscriptions;
  private final Map<String, Open> open = new HashMap<>();
  private long count;

  Transactions(Client client, Subscriptions subscriptions) {
    this.client = client;
    this.subscriptions = subscriptions;
  }

  /** Null if the frame names none. */
  @Nullable Open of(Frame frame) throws Refusal {
    return frame.header(HEADER) == null ? null : named(frame);
  }

  void begin(Frame frame) throws Refusal {
    String name = frame.name(HEADER);
    if (open.containsKey(name)) {
      throw Frame.mistake("The transaction %s has already begun".formatted(name));
    }
    var id = new TransactionId.Local(client.details().connectionId(), ++count);
    client.begin(id);
    open.put(name, new Open(id));
  }

  void commit(Frame frame, Answer answer) throws Refusal {
    Open transaction = named(frame);
    if (transaction.failure != null) {
      abort(frame);
      throw new Refusal(
          Refusal.Kind.ROLLED_BACK, "The transaction was rolled back: " + transaction.failure);
    }

    open.remove(frame.header(HEADER));
    client.commitWith(
        transaction.id,
        () -> reject(transaction),
        answer.then(
            () -> transaction.acknowledged.forEach(subscriptions::forget),
            () -> restore(transaction)));
  }

  void abort(Frame frame) throws Refusal {
    Open transaction = named(frame);
    open.remove(frame.header(HEADER));
    restore(transaction);
    client.rollback(transaction.id);
  }

  private void restore(Open transaction) {
    transaction.acknowledged.forEach(subscriptions::restore);
    transaction.rejected.forEach(subscriptions::restore);
  }

  private void reject(Open transaction) throws Refusal {
    for (Subscriptions.Taken taken : transaction.rejected) {
      subscriptions.settle(taken, Ack.Type.POISON, null);
    }
  }

  private Open named(Frame frame) throws Refusal {
    String name = frame.name(HEADER);
    Open transaction = open.get(name);
    if (transaction == null) {
      throw Frame.mistake("The transaction %s has not begun, or has ended".formatted(name));
    }
    return transaction;
  }
}

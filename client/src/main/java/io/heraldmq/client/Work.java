package io.heraldmq.client;

import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.TransactionInfo;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A transaction and what was received in it. Sessions of one connection may share an XA one. */
final class Work {
  final Transaction transaction;
  private final ClientConnection connection;
  private final List<Delivery> received = new ArrayList<>();
  private volatile boolean doomed;
  private boolean voteAsked;

  private Work(ClientConnection connection, Transaction transaction) {
    this.connection = connection;
    this.transaction = transaction;
  }

  static Work begin(ClientConnection connection, TransactionId id) throws JMSException {
    boolean repeatable =
        connection.settings.failover() != null && id instanceof TransactionId.Local;
    var work = new Work(connection, new Transaction(id, repeatable));
    work.join();
    return work;
  }

  void join() throws JMSException {
    var begin =
        new TransactionInfo(0, false, connection.id, transaction.id, TransactionInfo.Type.BEGIN);
    connection.link.submit(begin, null, transaction, connection.settings.requestMillis());
  }

  void doom() {
    doomed = true;
  }

  boolean isDoomed() {
    return doomed;
  }

  /** True the first time only. After that the broker may have prepared or committed it. */
  synchronized boolean askForVote() {
    boolean first = !voteAsked;
    voteAsked = true;
    return first;
  }

  boolean hasLostItsSocket() {
    FrameWriter home = connection.link.pin(transaction);
    return home != null && !home.isOpen();
  }

  /** Acknowledges them as part of the transaction. */
  synchronized void enlist(List<Delivery> deliveries) {
    if (deliveries.isEmpty()) {
      return;
    }
    FrameWriter home = connection.link.pin(transaction);
    for (Delivery delivery : deliveries) {
      received.add(delivery);
      if (delivery.origin == home) {
        delivery.origin.acknowledge(delivery, MessageAck.Type.STANDARD, transaction.id);
      } else if (delivery.subscription.isKeptByBroker) {
        // The broker has taken it back, and another consumer may have it.
        doomed = true;
      }
    }
  }

  /** Takes the transaction a step on, on the socket that it began on. */
  void call(TransactionInfo.Type step, Request.IfLost ifLost) throws JMSException {
    connection.link.call(
        new Request(connection.step(transaction.id, step), ifLost, transaction),
        connection.settings.requestMillis());
  }

  /** Rolls back without waiting: a transaction that cannot be reached is rolled back too. */
  void abandon() {
    FrameWriter home = connection.link.pin(transaction);
    // Another connection that joins an XA branch after its socket broke begins it anew.
    FrameWriter writer =
        transaction.id instanceof TransactionId.Xa ? connection.link.writer() : home;
    if (writer != null) {
      // It asks for an answer only so that a refusal is not taken for the connection's trouble.
      writer.append(connection.step(transaction.id, TransactionInfo.Type.ROLLBACK));
      writer.flushInBackground();
    }
    finish(false);
  }

  synchronized List<Subscription> sources() {
    return received.stream().map(delivery -> delivery.subscription).distinct().toList();
  }

  /** Lets go of what was received, or has it delivered again. */
  void finish(boolean consumed) {
    Map<ClientSession, List<Delivery>> bySession = new HashMap<>();
    synchronized (this) {
      for (Delivery delivery : received) {
        bySession
            .computeIfAbsent(delivery.subscription.session, s -> new ArrayList<>())
            .add(delivery);
      }
      received.clear();
    }
    bySession.forEach(
        (session, deliveries) -> {
          if (consumed) {
            session.inbox.receipts.onCommitted(deliveries);
          } else {
            session.inbox.receipts.redeliver(deliveries, null);
          }
          session.removeFinished();
        });
  }
}

package io.heraldmq.client;

import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.TransactionInfo;
import jakarta.jms.JMSException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session's own transactions, each of which begins when it is first needed. */
final class LocalTransactor implements Transactor {
  private final ClientConnection connection;
  private final Receipts receipts;
  private @Nullable Work work;

  LocalTransactor(ClientConnection connection, Receipts receipts) {
    this.connection = connection;
    this.receipts = receipts;
  }

  @Override
  public synchronized Work current() throws JMSException {
    if (work == null) {
      work =
          Work.begin(connection, new TransactionId.Local(connection.id, connection.nextNumber()));
    }
    return work;
  }

  void commit() throws JMSException {
    List<Delivery> received = receipts.takeAll(null);
    try {
      if (!received.isEmpty()) {
        current().enlist(received);
      }
    } catch (JMSException e) {
      receipts.redeliver(received, e);
      throw e;
    }
    Work ending = end();
    if (ending == null) {
      return;
    }
    try {
      if (ending.isDoomed()) {
        throw ending.transaction.lost();
      }
      ending.call(TransactionInfo.Type.COMMIT_ONE_PHASE, Request.IfLost.DOUBT);
    } catch (TransactionInDoubtException e) {
      // If it has not committed, the broker will send its messages again.
      ending.finish(true);
      throw e;
    } catch (JMSException e) {
      ending.abandon();
      throw e;
    }
    ending.finish(true);
  }

  void rollback() {
    receipts.redeliver(receipts.takeAll(null), null);
    Work ending = end();
    if (ending != null) {
      ending.abandon();
    }
  }

  @Override
  public void onClosing() {
    rollback();
  }

  private synchronized @Nullable Work end() {
    Work ending = work;
    work = null;
    return ending;
  }
}

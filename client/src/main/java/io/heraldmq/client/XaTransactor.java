package io.heraldmq.client;

import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.DataArrayResponse;
import io.heraldmq.openwire.IntegerResponse;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.TransactionInfo;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** A session's part in distributed transactions, which a transaction manager directs. */
final class XaTransactor implements Transactor, XAResource {
  /** Equal to any other of this class with the same three parts. */
  private record Recovered(TransactionId.Xa id) implements Xid {
    @Override
    public int getFormatId() {
      return id.formatId();
    }

    @Override
    public byte[] getGlobalTransactionId() {
      return id.globalId().clone();
    }

    @Override
    public byte[] getBranchQualifier() {
      return id.branch().clone();
    }
  }

  private final ClientSession session;
  private final ClientConnection connection;
  private volatile @Nullable Work active;

  /** Whether the active branch began on another connection, which will also finish it. */
  private boolean guest;

  XaTransactor(ClientSession session) {
    this.session = session;
    connection = session.connection;
  }

  @Override
  public Work current() throws JMSException {
    Work work = active;
    if (work == null) {
      throw new IllegalStateException("The XA session is not enlisted in a transaction");
    }
    return work;
  }

  @Override
  public void onClosing() {
    Work work = active;
    if (work != null) {
      work.enlist(session.inbox.receipts.takeAll(null));
    }
  }

  @Override
  public synchronized void start(Xid xid, int flags) throws XAException {
    TransactionId id = idOf(xid);
    Work known = connection.branches.get(id);
    if (active != null) {
      throw Errors.xa(XAException.XAER_PROTO, "The session is already in a transaction");
    } else if (flags == TMNOFLAGS && known != null) {
      throw Errors.xa(XAException.XAER_DUPID, "Transaction '" + id + "' has already begun");
    } else if (flags == TMRESUME && known == null) {
      throw Errors.xa(XAException.XAER_NOTA, "Transaction '" + id + "' was not suspended");
    }
    try {
      Work work = known == null ? Work.begin(connection, id) : known;
      if (known != null) {
        known.join();
      }
      connection.branches.put(id, work);
      guest = flags == TMRESUME ? guest : flags == TMJOIN && known == null;
      active = work;
    } catch (JMSException e) {
      throw Errors.xa(e);
    }
  }

  @Override
  public synchronized void end(Xid xid, int flags) throws XAException {
    Work work = connection.branches.get(idOf(xid));
    if (work == null) {
      throw Errors.xa(XAException.XAER_NOTA, "Transaction '" + idOf(xid) + "' has not begun here");
    }
    if (work == active) {
      active = null;
      work.enlist(session.inbox.receipts.takeAll(null));
    }
    try {
      session.completions.await(Long.MAX_VALUE);
      if (flags == TMFAIL) {
        work.doom();
      } else if (work.isDoomed()) {
        throw work.transaction.lost();
      }
      work.call(TransactionInfo.Type.END, Request.IfLost.REPEAT);
      if (guest && flags != TMSUSPEND) {
        leave(work);
      }
    } catch (JMSException e) {
      work.doom();
      throw Errors.xa(e);
    }
  }

  @Override
  public int prepare(Xid xid) throws XAException {
    int vote =
        askForVote(xid, TransactionInfo.Type.PREPARE) instanceof IntegerResponse answer
            ? answer.result()
            : XA_OK;
    if (vote == XA_RDONLY) {
      onFinished(xid, true);
    }
    return vote;
  }

  @Override
  public void commit(Xid xid, boolean onePhase) throws XAException {
    if (onePhase) {
      askForVote(xid, TransactionInfo.Type.COMMIT_ONE_PHASE);
    } else {
      finish(xid, TransactionInfo.Type.COMMIT_TWO_PHASE, null);
    }
    onFinished(xid, true);
  }

  @Override
  public void rollback(Xid xid) throws XAException {
    finish(xid, TransactionInfo.Type.ROLLBACK, null);
    onFinished(xid, false);
  }

  @Override
  public void forget(Xid xid) throws XAException {
    finish(xid, TransactionInfo.Type.FORGET, null);
    onFinished(xid, false);
  }

  /** The whole scan comes at its start. */
  @Override
  public Xid[] recover(int flags) throws XAException {
    if ((flags & TMSTARTRSCAN) == 0) {
      return new Xid[0];
    }
    List<Xid> prepared = new ArrayList<>();
    try {
      Reply reply = connection.link.call(connection.step(null, TransactionInfo.Type.RECOVER));
      if (reply instanceof DataArrayResponse list) {
        for (TransactionId id : list.transactions()) {
          if (id instanceof TransactionId.Xa xa) {
            prepared.add(new Recovered(xa));
          }
        }
      }
    } catch (JMSException e) {
      throw Errors.xa(e);
    }
    return prepared.toArray(Xid[]::new);
  }

  @Override
  public boolean isSameRM(XAResource resource) {
    String brokerId = connection.link.brokerId();
    return resource instanceof XaTransactor other
        && (other.connection == connection
            || (brokerId != null && brokerId.equals(other.connection.link.brokerId())));
  }

  @Override
  public int getTransactionTimeout() {
    return 0;
  }

  @Override
  public boolean setTransactionTimeout(int seconds) {
    return false;
  }

  /**
   * This connection will not hear how the branch ends. Its consumers start afresh, so that after a
   * rollback the broker, and not their memory, has the messages to deliver again.
   */
  private void leave(Work work) throws JMSException {
    connection.branches.remove(work.transaction.id);
    connection.link.pin(work.transaction);
    if (connection.link.isHerald()) {
      for (Subscription source : work.sources()) {
        source.session.reopen(source);
      }
    }
    if (work.isDoomed()) {
      work.abandon();
    } else {
      work.finish(true);
    }
  }

  /**
   * The work done here ends with its socket. On a later one, the broker would know under this XID
   * only what other connections have added since, and would commit that half.
   */
  private @Nullable Reply askForVote(Xid xid, TransactionInfo.Type step) throws XAException {
    Work work = connection.branches.get(idOf(xid));
    if (work != null && work.isDoomed()) {
      connection.branches.remove(work.transaction.id);
      work.abandon();
      throw Errors.xa(XAException.XA_RBROLLBACK, "Transaction '" + idOf(xid) + "' had failed");
    }
    return finish(xid, step, work != null && work.askForVote() ? work : null);
  }

  /** On the socket of the given work, or else on any. */
  private @Nullable Reply finish(Xid xid, TransactionInfo.Type step, @Nullable Work bound)
      throws XAException {
    var request =
        new Request(
            connection.step(idOf(xid), step),
            Request.IfLost.DOUBT,
            bound == null ? null : bound.transaction);
    try {
      return connection.link.call(request, connection.settings.requestMillis());
    } catch (JMSException e) {
      XAException failure = Errors.xa(e);
      int code = failure.errorCode;
      boolean rolledBack = code >= XAException.XA_RBBASE && code <= XAException.XA_RBEND;
      Work work = connection.branches.get(idOf(xid));
      boolean cutOff = work != null && work.hasLostItsSocket();
      if (rolledBack && cutOff && work != null) {
        work.abandon();
      }
      // What is cut off may be settled through another connection, and must not be kept for ever.
      if (rolledBack || cutOff || code == XAException.XAER_NOTA) {
        onFinished(xid, code == XAException.XAER_RMFAIL);
      }
      throw failure;
    }
  }

  private void onFinished(Xid xid, boolean consumed) throws XAException {
    Work work = connection.branches.remove(idOf(xid));
    if (work == null) {
      return;
    }
    connection.link.pin(work.transaction);
    if (work == active) {
      active = null;
      session.inbox.receipts.redeliver(session.inbox.receipts.takeAll(null), null);
    }
    work.finish(consumed);
  }

  private static TransactionId idOf(@Nullable Xid xid) throws XAException {
    if (xid == null) {
      throw Errors.xa(XAException.XAER_INVAL, "The XID is null");
    }
    return new TransactionId.Xa(
        xid.getFormatId(), xid.getGlobalTransactionId().clone(), xid.getBranchQualifier().clone());
  }
}

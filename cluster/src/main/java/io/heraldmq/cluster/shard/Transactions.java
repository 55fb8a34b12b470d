package io.heraldmq.cluster.shard;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Refusal;
import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.TransactionInfo;
import io.heraldmq.protocols.openwire.Failures;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Begins a login's transactions in the groups that they turn out to need, and ends them there.
 *
 * <p>Several connections, on any nodes, may work in one XA branch and a further one may end it. So
 * a branch always begins in group 0, which keeps count of who has joined which other group.
 */
final class Transactions {
  private static final int MOST_OPEN = 8_192;
  private static final int MOST_WAITING_STEPS = 1_024;

  // Branches that were ended through another connection, which this one never hears of.
  private static final int MOST_LEFT = 1_024;

  private final Links links;
  private final XaSteps xa;
  private final Map<TransactionId, Work> open = new HashMap<>();

  /** The XA branches in which this connection has done its part, oldest first. */
  private final Map<TransactionId, Work> left = new LinkedHashMap<>();

  Transactions(Links links) {
    this.links = links;
    xa = new XaSteps(links);
  }

  /** Call it before passing work to a group. Null if there is no such transaction. */
  @Nullable Work use(@Nullable TransactionId id, int group) {
    Work work = id == null ? null : open.containsKey(id) ? open.get(id) : left.get(id);
    if (id != null && work != null && work.groups.add(group)) {
      Link link = links.of(group);
      link.tell(new TransactionInfo(0, false, work.connectionId, id, TransactionInfo.Type.BEGIN));
      if (id instanceof TransactionId.Xa && group != 0) {
        Command join = Control.about(Control.Verb.JOIN, id, group).told();
        links.of(0).tell(join);
        link.tell(join);
      }
    }
    return work;
  }

  void handle(TransactionInfo info) {
    TransactionId id = info.transactionId();
    if (id == null || info.type() == TransactionInfo.Type.RECOVER) {
      xa.recover(info);
    } else if (Ticket.isReserved(id)) {
      var refusal =
          new Refusal(Refusal.Kind.XA_OUT_OF_ORDER, "This XID's format is the broker's own");
      links.answer(info, new ExceptionResponse(0, Failures.of(refusal)));
    } else if (info.type() == TransactionInfo.Type.BEGIN) {
      begin(id, info);
    } else if (id instanceof TransactionId.Xa) {
      stepBranch(id, info);
    } else {
      stepLocal(id, info);
    }
  }

  private void begin(TransactionId id, TransactionInfo info) {
    if (open.size() >= MOST_OPEN) {
      links.client.drop("it has more than " + MOST_OPEN + " open transactions");
      return;
    }
    Work work = left.remove(id);
    if (work == null) {
      work = open.computeIfAbsent(id, unused -> new Work(info.connectionId()));
    } else {
      work.groups.clear();
      work.preparedIn = null;
      open.put(id, work);
    }
    if (id instanceof TransactionId.Xa) {
      work.groups.add(0);
      links.of(0).tell(info);
    } else {
      links.answer(info, Replies.SUCCESS);
    }
  }

  private void stepLocal(TransactionId id, TransactionInfo info) {
    boolean commits = info.type() == TransactionInfo.Type.COMMIT_ONE_PHASE;
    Work work = open.get(id);
    if (work == null
        || !(commits
            || info.type() == TransactionInfo.Type.ROLLBACK
            || info.type() == TransactionInfo.Type.FORGET)) {
      use(id, 0);
      links.of(0).tell(info);
      return;
    }
    if (work.groups.isEmpty()) {
      use(id, 0);
    }
    open.remove(id);
    List<Integer> groups = List.copyOf(work.groups);
    if (commits) {
      new Commit(links, info, groups, outcome -> onEnded(info, work, outcome)).start();
    } else {
      links.askEach(
          groups,
          (group, commandId) -> Restated.step(commandId, info, info.type()),
          replies -> onEnded(info, work, replies.outcome()));
    }
  }

  /**
   * A failover client replays a branch's steps without waiting, and each needs the last one done.
   */
  private void stepBranch(TransactionId id, TransactionInfo info) {
    Work work = leave(id, info);
    work.steps.add(info);
    if (work.steps.size() > MOST_WAITING_STEPS) {
      links.client.drop("it does not wait for the steps of an XA branch");
    } else if (work.steps.size() == 1) {
      takeNextStep(id, work);
    }
  }

  private void takeNextStep(TransactionId id, Work work) {
    TransactionInfo info = work.steps.element();
    Consumer<Reply> done =
        outcome -> {
          links.answer(info, outcome);
          work.steps.remove();
          if (!work.steps.isEmpty()) {
            takeNextStep(id, work);
          }
        };
    if (info.type() == TransactionInfo.Type.END) {
      links.askEach(
          work.groups.isEmpty() ? List.of(0) : List.copyOf(work.groups),
          (group, commandId) -> Restated.step(commandId, info, info.type()),
          replies -> done.accept(replies.outcome()));
    } else if (info.type() == TransactionInfo.Type.PREPARE) {
      xa.prepare(info, work, done);
    } else {
      xa.finish(
          info,
          work,
          outcome -> {
            left.remove(id, work);
            work.end(isCommitted(info, outcome));
            done.accept(outcome);
          });
    }
  }

  private Work leave(TransactionId id, TransactionInfo info) {
    Work done = open.remove(id);
    Work work =
        left.computeIfAbsent(id, unused -> done != null ? done : new Work(info.connectionId()));
    if (left.size() > MOST_LEFT) {
      // If it was not committed after all, its messages come back when their consumer closes.
      requireNonNull(left.remove(left.keySet().iterator().next())).end(true);
    }
    return work;
  }

  private void onEnded(TransactionInfo info, Work work, Reply outcome) {
    work.end(isCommitted(info, outcome));
    links.answer(info, outcome);
  }

  private static boolean isCommitted(TransactionInfo info, Reply outcome) {
    return !(outcome instanceof ExceptionResponse)
        && (info.type() == TransactionInfo.Type.COMMIT_ONE_PHASE
            || info.type() == TransactionInfo.Type.COMMIT_TWO_PHASE);
  }
}

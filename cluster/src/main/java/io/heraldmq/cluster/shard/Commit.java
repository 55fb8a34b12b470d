package io.heraldmq.cluster.shard;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.TransactionInfo;
import java.util.List;
import java.util.function.Consumer;

/**
 * A commit that the client sees as one step. In several groups it takes three: all but the last
 * prepare; the last commits, together with a record that it did; and then the others commit. If
 * this stops half way, each group's {@link Resolver} finishes by that record.
 */
final class Commit {
  private final Links links;
  private final TransactionInfo info;
  private final TransactionId transaction;
  private final List<Integer> others;
  private final Link decider;
  private final Consumer<Reply> then;

  Commit(Links links, TransactionInfo info, List<Integer> groups, Consumer<Reply> then) {
    this.links = links;
    this.info = info;
    this.then = then;
    transaction = requireNonNull(info.transactionId());
    others = groups.subList(0, groups.size() - 1);
    decider = links.of(groups.get(groups.size() - 1));
  }

  void start() {
    if (others.isEmpty()) {
      commitAlone();
    } else {
      decider.newTicket(this::prepare);
    }
  }

  private void commitAlone() {
    decider.ask(id -> Restated.step(id, info, TransactionInfo.Type.COMMIT_ONE_PHASE), then);
  }

  private void prepare(Ticket ticket) {
    var request = new Control(Control.Verb.PREPARE, transaction, ticket, List.of());
    links.askEach(
        others,
        (group, id) -> request.asked(id),
        votes -> {
          List<Integer> prepared =
              votes.groupsWhere(vote -> List.of(1).equals(Control.resultOf(vote)));
          if (!votes.succeeded()) {
            decider.ask(
                id -> Restated.step(id, info, TransactionInfo.Type.ROLLBACK),
                unused -> rollBack(ticket, prepared, votes.outcome()));
          } else if (prepared.isEmpty()) {
            commitAlone();
          } else {
            decide(ticket, prepared);
          }
        });
  }

  private void decide(Ticket ticket, List<Integer> prepared) {
    decider.ask(
        new Control(Control.Verb.DECIDE, transaction, ticket, prepared)::asked,
        decision -> {
          if (decision instanceof ExceptionResponse) {
            rollBack(ticket, prepared, decision);
          } else {
            commitOthers(ticket, prepared);
          }
        });
  }

  private void commitOthers(Ticket ticket, List<Integer> prepared) {
    links.askEach(
        prepared,
        (group, id) -> Control.about(Control.Verb.COMMIT, ticket).asked(id),
        replies -> {
          // A group refuses only if the connection has closed, and then its resolver commits.
          if (replies.succeeded()) {
            decider.tell(Control.about(Control.Verb.FORGET, ticket).told());
          }
          then.accept(Replies.SUCCESS);
        });
  }

  private void rollBack(Ticket ticket, List<Integer> prepared, Reply refusal) {
    links.askEach(
        prepared,
        (group, id) -> Control.about(Control.Verb.ROLL_BACK, ticket).asked(id),
        unused -> then.accept(refusal));
  }
}

package io.heraldmq.cli.migrate;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.MigrationStep;
import io.heraldmq.message.MigrationStep.Field;
import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.TransactionInfo;
import io.heraldmq.openwire.WireMessage;
import io.heraldmq.openwire.WireMessageId;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves the messages of one queue or subscription, a batch at a time: Herald stores each with a
 * receipt, the old broker commits their removal, and only then are the receipts given up. After a
 * kill at any point, a message that is offered again finds its receipt.
 */
final class Drain {
  // ActiveMQ usually has only a page of 200 in flight, so a larger batch would never fill.
  private static final int BATCH = 100;
  private static final int PREFETCH = 500;
  private static final long FIRST_MESSAGE_MILLIS = 10_000;
  private static final long NEXT_MESSAGE_MILLIS = 100;

  private record Posted(WireMessageId id, @Nullable Destination at, String receipt, int request) {}

  private final Wire source;
  private final Target target;
  private final Holder holder;
  private final Report report;
  private final ConsumerId consumer;
  private final ArrayDeque<Posted> posted = new ArrayDeque<>();

  /** The latest receipt, unless Herald has been told to forget it. */
  private @Nullable String lastReceipt;

  private @Nullable Refused refusal;
  private long startMillis;
  private boolean caughtUp;

  private Drain(Wire source, Target target, Holder holder, Report report) {
    this.source = source;
    this.target = target;
    this.holder = holder;
    this.report = report;
    consumer = source.newConsumerId();
  }

  /** Ends when nothing waits, or at the first message that was sent after the start. */
  static void empty(Wire source, Target target, Holder holder, Report report)
      throws IOException, Refused {
    boolean moved = true;
    while (Look.hasMessages(source, holder)) {
      if (!moved) {
        throw new Refused(
            "the old broker does not hand its messages over. Is it paused, or does a consumer hold them?");
      }
      long before = report.total();
      var drain = new Drain(source, target, holder, report);
      drain.run();
      if (drain.caughtUp) {
        return;
      }
      moved = report.total() > before;
    }
  }

  private void run() throws IOException, Refused {
    source.consume(consumer, holder, false, PREFETCH, this::forward);
    if (startMillis == 0) {
      source.pump(FIRST_MESSAGE_MILLIS);
    }
    do {
      boolean coming = true;
      while (coming && posted.size() < BATCH && refusal == null && !caughtUp) {
        coming = source.pump(NEXT_MESSAGE_MILLIS);
      }
    } while (settle());
    source.stop(consumer);
    if (refusal != null) {
      throw refusal;
    }
  }

  private void forward(MessageDispatch dispatch) {
    WireMessage arrived = dispatch.message();
    if (arrived == null || refusal != null || caughtUp) {
      return;
    }
    Message message =
        arrived.message().toBuilder().redeliveryCount(dispatch.redeliveryCounter()).build();
    if (startMillis == 0) {
      startMillis = Math.max(1, arrived.brokerOutTime());
    }
    String receipt = Target.receiptOf(holder, message);
    try {
      // One that came over a bridge may be Herald's own delivery of a job that has moved.
      Object job =
          message.brokerPath().isEmpty()
              ? MessageProperties.get(message.properties(), Target.JOB_ID)
              : null;
      MigrationStep step =
          holder
              .addition()
              .with(Field.RECEIPT, receipt)
              .with(Field.AFTER, lastReceipt)
              .with(Field.JOB, job == null ? null : Target.receiptOfJob(job));
      posted.add(
          new Posted(arrived.id(), dispatch.destination(), receipt, target.post(step, message)));
      lastReceipt = receipt;
    } catch (Refused e) {
      refusal = e;
    } catch (MalformedPropertiesException e) {
      refusal = new Refused("message " + message.id() + " is damaged: " + e.getMessage());
    }
    // A time beyond its dispatch comes from a clock that has since been set back.
    caughtUp =
        message.brokerInTime() > startMillis && message.brokerInTime() <= arrived.brokerOutTime();
    if (message.blob() != null) {
      report.note("Blob messages keep their URLs. The files there are not copied.");
    }
  }

  /** Returns false if there was nothing to settle. */
  private boolean settle() throws IOException, Refused {
    List<Posted> stored = new ArrayList<>();
    boolean refused = false;
    while (!posted.isEmpty()) {
      Posted next = posted.remove();
      try {
        target.await(next.request());
        if (!refused) {
          stored.add(next);
        }
      } catch (Refused e) {
        if (!refused) {
          refusal = new Refused("at message " + next.id().id() + ", " + e.reason());
        }
        refused = true;
      }
    }
    if (stored.isEmpty()) {
      return false;
    }
    remove(stored);
    report.count(holder, stored.size());
    List<String> receipts = stored.stream().map(Posted::receipt).toList();
    if (lastReceipt != null && receipts.contains(lastReceipt)) {
      lastReceipt = null;
    }
    target.forget(receipts);
    return true;
  }

  /** In a transaction, because ActiveMQ syncs a commit but not every acknowledgement. */
  private void remove(List<Posted> stored) throws IOException {
    var transaction = new TransactionId.Local(source.id, source.newNumber());
    Posted last = stored.get(stored.size() - 1);
    try {
      source.call(
          id -> new TransactionInfo(id, true, source.id, transaction, TransactionInfo.Type.BEGIN));
      source.call(
          id ->
              new MessageAck(
                  id,
                  true,
                  last.at(),
                  transaction,
                  consumer,
                  MessageAck.Type.STANDARD,
                  stored.get(0).id(),
                  last.id(),
                  stored.size(),
                  null));
      source.call(
          id ->
              new TransactionInfo(
                  id, true, source.id, transaction, TransactionInfo.Type.COMMIT_ONE_PHASE));
    } catch (Refused e) {
      // Only the end of the connection is sure to put those messages back in order.
      throw new IOException(holder + ": " + e.reason(), e);
    }
  }
}

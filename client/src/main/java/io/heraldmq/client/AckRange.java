package io.heraldmq.client;

import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.MessageAck;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An acknowledgement that is not encoded yet, and may still grow. */
final class AckRange {
  private @Nullable Delivery first;
  private @Nullable Delivery last;
  private MessageAck.Type type = MessageAck.Type.STANDARD;
  private @Nullable TransactionId transaction;

  void start(Delivery delivery, MessageAck.Type type, @Nullable TransactionId transaction) {
    first = delivery;
    last = delivery;
    this.type = type;
    this.transaction = transaction;
  }

  /** False unless the delivery comes straight after the range and is treated alike. */
  boolean extend(Delivery next, MessageAck.Type nextType, @Nullable TransactionId nextTransaction) {
    boolean follows =
        last != null
            && next.subscription == last.subscription
            && next.ordinal == last.ordinal + 1
            && nextType == type
            && type != MessageAck.Type.INDIVIDUAL
            && Objects.equals(nextTransaction, transaction)
            && next.destination.equals(last.destination);
    if (follows) {
      last = next;
    }
    return follows;
  }

  @Nullable MessageAck take() {
    if (first == null || last == null) {
      return null;
    }
    MessageAck ack =
        new MessageAck(
            0,
            false,
            last.destination,
            transaction,
            last.subscription.details.id(),
            type,
            first.wire.id(),
            last.wire.id(),
            (int) (last.ordinal - first.ordinal + 1),
            null);
    first = null;
    last = null;
    return ack;
  }
}

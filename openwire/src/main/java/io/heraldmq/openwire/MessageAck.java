package io.heraldmq.openwire;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.TransactionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Acknowledges a range of a consumer's dispatches.
 *
 * @param firstMessageId null to start at the oldest unacknowledged one
 */
public record MessageAck(
    int commandId,
    boolean responseRequired,
    @Nullable Destination destination,
    @Nullable TransactionId transactionId,
    ConsumerId consumerId,
    Type type,
    @Nullable WireMessageId firstMessageId,
    WireMessageId lastMessageId,
    int messageCount,
    @Nullable Failure poisonCause)
    implements Command {
  /** In the order of their codes. */
  public enum Type {
    DELIVERED,
    POISON,
    STANDARD,
    REDELIVERED,
    INDIVIDUAL,
    UNMATCHED,
    EXPIRED
  }

  private static final List<Type> TYPES = List.of(Type.values());

  static MessageAck read(StructureReader in) {
    return new MessageAck(
        in.int32(),
        in.flag(),
        in.cached(Destination.class),
        in.cached(TransactionId.class),
        in.consumerId(),
        in.choice(TYPES, "acknowledgement type"),
        in.nested(WireMessageId.class),
        in.required(in.nested(WireMessageId.class), "last message ID"),
        in.int32(),
        in.has(7) ? Failure.read(in) : null);
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(destination);
    out.cached(transactionId);
    out.cached(consumerId);
    out.int8(TYPES.indexOf(type));
    out.nested(firstMessageId);
    out.nested(lastMessageId);
    out.int32(messageCount);
    if (out.has(7)) {
      Failure.write(poisonCause, out);
    }
  }
}

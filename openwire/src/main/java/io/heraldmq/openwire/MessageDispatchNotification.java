package io.heraldmq.openwire;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/** Tells a standby broker that a message was dispatched. */
public record MessageDispatchNotification(
    int commandId,
    boolean responseRequired,
    ConsumerId consumerId,
    @Nullable Destination destination,
    long deliverySequenceId,
    @Nullable WireMessageId messageId)
    implements Command {
  static MessageDispatchNotification read(StructureReader in) {
    return new MessageDispatchNotification(
        in.int32(),
        in.flag(),
        in.consumerId(),
        in.cached(Destination.class),
        in.int64(),
        in.nested(WireMessageId.class));
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(consumerId);
    out.cached(destination);
    out.int64(deliverySequenceId);
    out.nested(messageId);
  }
}

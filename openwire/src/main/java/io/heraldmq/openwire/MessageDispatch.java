package io.heraldmq.openwire;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/**
 * Hands a message to a consumer.
 *
 * @param message null at the end of a pull or a browse
 */
public record MessageDispatch(
    int commandId,
    boolean responseRequired,
    ConsumerId consumerId,
    @Nullable Destination destination,
    @Nullable WireMessage message,
    int redeliveryCounter)
    implements Command {
  public MessageDispatch(
      ConsumerId consumerId, Destination destination, WireMessage message, int redeliveryCounter) {
    this(0, false, consumerId, destination, message, redeliveryCounter);
  }

  /** Ends a pull or a browse. */
  public static MessageDispatch empty(ConsumerId consumerId, Destination destination) {
    return new MessageDispatch(0, false, consumerId, destination, null, 0);
  }

  static MessageDispatch read(StructureReader in) {
    return new MessageDispatch(
        in.int32(),
        in.flag(),
        in.consumerId(),
        in.cached(Destination.class),
        in.nested(WireMessage.class),
        in.int32());
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(consumerId);
    out.cached(destination);
    out.nested(message);
    out.int32(redeliveryCounter);
  }
}

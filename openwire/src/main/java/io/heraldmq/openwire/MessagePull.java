package io.heraldmq.openwire;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one message for a consumer that has no prefetch.
 *
 * @param timeoutMillis -1 for an answer now, 0 to wait without limit
 */
public record MessagePull(
    int commandId,
    boolean responseRequired,
    ConsumerId consumerId,
    @Nullable Destination destination,
    long timeoutMillis,
    @Nullable String correlationId,
    @Nullable WireMessageId messageId)
    implements Command {
  public MessagePull(ConsumerId consumerId, Destination destination, long timeoutMillis) {
    this(0, false, consumerId, destination, timeoutMillis, null, null);
  }

  static MessagePull read(StructureReader in) {
    return new MessagePull(
        in.int32(),
        in.flag(),
        in.consumerId(),
        in.cached(Destination.class),
        in.int64(),
        in.has(3) ? in.string() : null,
        in.has(3) ? in.nested(WireMessageId.class) : null);
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(consumerId);
    out.cached(destination);
    out.int64(timeoutMillis);
    if (out.has(3)) {
      out.string(correlationId);
      out.nested(messageId);
    }
  }
}

package io.heraldmq.engine;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.TransactionId;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer says about a range of its deliveries, in the order of their dispatch.
 *
 * @param first null to start at the oldest
 * @param count how many the client believes the range to hold
 */
public record Ack(
    ConsumerId consumer,
    Type type,
    @Nullable Ref first,
    Ref last,
    int count,
    @Nullable TransactionId transaction,
    @Nullable String cause) {

  public enum Type {
    /** The application has them. This only makes room for more. */
    RECEIVED,
    CONSUMED,
    /** The last one alone. */
    CONSUMED_ONE,
    /** The client is showing them to the application again. */
    RETRIED,
    /** The client gives it back unused. */
    RELEASED,
    /** The client gives it back, and that counts as a failed delivery. */
    FAILED,
    POISON,
    /** The client withheld it, having handed it to the application before a reconnection. */
    DUPLICATE,
    EXPIRED
  }

  /** The delivery ID may be that of an earlier connection, and then only the message counts. */
  public record Ref(long deliveryId, MessageId message) {}
}

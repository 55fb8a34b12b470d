package io.heraldmq.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Destination;
import io.heraldmq.openwire.Failure;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.WireMessage;
import org.jspecify.annotations.Nullable;

/** One message as one consumer got it. Its session's {@link Inbox} guards what may change. */
final class Delivery {
  final Subscription subscription;
  final WireMessage wire;
  final Destination destination;
  final FrameWriter origin;

  /** Its place among the consumer's dispatches. */
  final long ordinal;

  int redeliveries;
  boolean wasHandedOver;

  Delivery(Subscription subscription, MessageDispatch dispatch, FrameWriter origin, long ordinal) {
    this.subscription = subscription;
    this.origin = origin;
    this.ordinal = ordinal;
    wire = requireNonNull(dispatch.message());
    destination = requireNonNullElse(dispatch.destination(), wire.message().destination());
    redeliveries = dispatch.redeliveryCounter();
  }

  /** Whether the broker has taken it back, because its socket broke. */
  boolean isStale() {
    return !origin.isOpen() && subscription.isKeptByBroker;
  }

  void acknowledge(MessageAck.Type type) {
    origin.acknowledge(this, type, null);
  }

  /** One that names no first message, or carries a cause, and so joins no range. */
  void acknowledgeAlone(MessageAck.Type type, int count, @Nullable Failure cause) {
    origin.append(
        new MessageAck(
            0,
            false,
            destination,
            null,
            subscription.details.id(),
            type,
            count == 1 ? wire.id() : null,
            wire.id(),
            count,
            cause));
    origin.flushSoon();
  }
}

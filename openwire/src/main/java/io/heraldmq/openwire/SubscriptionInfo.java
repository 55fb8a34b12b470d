package io.heraldmq.openwire;

import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/** Describes a durable subscription. */
public record SubscriptionInfo(
    @Nullable String clientId,
    @Nullable Destination destination,
    @Nullable String selector,
    @Nullable String subscriptionName,
    @Nullable Destination subscribedDestination,
    boolean noLocal)
    implements DataStructure {
  static SubscriptionInfo read(StructureReader in) {
    return new SubscriptionInfo(
        in.string(),
        in.cached(Destination.class),
        in.string(),
        in.string(),
        in.has(3) ? in.nested(Destination.class) : null,
        in.has(11) && in.flag());
  }

  void write(StructureWriter out) {
    out.string(clientId);
    out.cached(destination);
    out.string(selector);
    out.string(subscriptionName);
    if (out.has(3)) {
      out.nested(subscribedDestination);
    }
    if (out.has(11)) {
      out.flag(noLocal);
    }
  }
}

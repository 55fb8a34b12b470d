package io.heraldmq.openwire;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Sharing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens a consumer or a browser. */
public record ConsumerInfo(
    int commandId,
    boolean responseRequired,
    ConsumerId consumerId,
    boolean browser,
    Destination destination,
    int prefetchSize,
    int maximumPendingMessageLimit,
    boolean dispatchAsync,
    @Nullable String selector,
    @Nullable String clientId,
    @Nullable String subscriptionName,
    boolean noLocal,
    boolean exclusive,
    boolean retroactive,
    byte priority,
    List<String> brokerPath,
    @Nullable NetworkBridgeFilter additionalPredicate,
    boolean networkSubscription,
    boolean optimizedAcknowledge,
    boolean noRangeAcks,
    List<ConsumerId> networkConsumerPath)
    implements Command {
  /** As an advisory shows it. */
  public static ConsumerInfo of(ConsumerDetails details) {
    return of(0, false, details);
  }

  public static ConsumerInfo of(int commandId, boolean responseRequired, ConsumerDetails details) {
    return new ConsumerInfo(
        commandId,
        responseRequired,
        details.id(),
        details.browser(),
        details.destination(),
        details.prefetch(),
        details.pendingLimit(),
        true,
        details.selector(),
        details.clientId(),
        // Here a name means durable.
        details.sharing() == Sharing.TRANSIENT ? null : details.subscriptionName(),
        details.noLocal(),
        details.exclusive(),
        details.retroactive(),
        (byte) details.priority(),
        details.brokerPath(),
        null,
        !details.brokerPath().isEmpty(),
        false,
        false,
        List.of());
  }

  static ConsumerInfo read(StructureReader in) {
    return new ConsumerInfo(
        in.int32(),
        in.flag(),
        in.consumerId(),
        in.flag(),
        in.destination(),
        in.int32(),
        in.int32(),
        in.flag(),
        in.string(),
        in.has(10) ? in.string() : null,
        in.string(),
        in.flag(),
        in.flag(),
        in.flag(),
        in.int8(),
        in.brokerIds(),
        in.nested(NetworkBridgeFilter.class),
        in.flag(),
        in.flag(),
        in.flag(),
        in.has(4) ? in.list(ConsumerId.class) : List.of());
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(consumerId);
    out.flag(browser);
    out.cached(destination);
    out.int32(prefetchSize);
    out.int32(maximumPendingMessageLimit);
    out.flag(dispatchAsync);
    out.string(selector);
    if (out.has(10)) {
      out.string(clientId);
    }
    out.string(subscriptionName);
    out.flag(noLocal);
    out.flag(exclusive);
    out.flag(retroactive);
    out.int8(priority);
    out.brokerIds(brokerPath);
    out.nested(additionalPredicate);
    out.flag(networkSubscription);
    out.flag(optimizedAcknowledge);
    out.flag(noRangeAcks);
    if (out.has(4)) {
      out.list(networkConsumerPath);
    }
  }
}

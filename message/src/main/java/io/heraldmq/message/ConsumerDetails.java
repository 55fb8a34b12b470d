package io.heraldmq.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer asked for.
 *
 * @param clientId null on a shared subscription that clients of any ID may join
 * @param subscriptionName set for a durable or shared subscription
 * @param prefetch how many messages it takes ahead of its acknowledgements; 0 if it pulls each
 * @param pendingLimit how many topic messages may wait beyond the prefetch; 0 for no wish
 * @param brokerPath if it stands in for consumers elsewhere: their broker, and those on the way
 */
public record ConsumerDetails(
    ConsumerId id,
    Destination destination,
    @Nullable String selector,
    @Nullable String clientId,
    @Nullable String subscriptionName,
    int prefetch,
    int pendingLimit,
    int priority,
    boolean browser,
    boolean noLocal,
    boolean exclusive,
    boolean retroactive,
    Sharing sharing,
    List<String> brokerPath)
    implements Subject {
  /** For one of this broker's own clients. */
  public ConsumerDetails(
      ConsumerId id,
      Destination destination,
      @Nullable String selector,
      @Nullable String clientId,
      @Nullable String subscriptionName,
      int prefetch,
      int pendingLimit,
      int priority,
      boolean browser,
      boolean noLocal,
      boolean exclusive,
      boolean retroactive,
      Sharing sharing) {
    this(
        id,
        destination,
        selector,
        clientId,
        subscriptionName,
        prefetch,
        pendingLimit,
        priority,
        browser,
        noLocal,
        exclusive,
        retroactive,
        sharing,
        List.of());
  }
}

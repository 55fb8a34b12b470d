package io.heraldmq.message;

import org.jspecify.annotations.Nullable;

/**
 * What a consumer asked for.
 *
 * @param clientId null on a shared subscription that clients of any ID may join
 * @param subscriptionName set for a durable or shared subscription
 * @param prefetch how many messages it takes ahead of its acknowledgements; 0 if it pulls each
 * @param pendingLimit how many topic messages may wait beyond the prefetch; 0 for no wish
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
    Sharing sharing)
    implements Subject {}

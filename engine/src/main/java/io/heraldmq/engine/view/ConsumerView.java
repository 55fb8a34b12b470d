package io.heraldmq.engine.view;

import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/**
 * A consumer or browser.
 *
 * @param pending what waits where it reads, whether or not it is for this consumer
 * @param slow whether its prefetch is full while more is waiting
 */
public record ConsumerView(
    String id,
    String connectionId,
    String clientId,
    @Nullable String userName,
    String remoteAddress,
    Destination destination,
    @Nullable String selector,
    @Nullable String subscriptionName,
    boolean browser,
    boolean exclusive,
    int priority,
    int prefetch,
    long delivered,
    long unacknowledged,
    long oldestUnacknowledgedAgeMillis,
    long pending,
    boolean slow) {}

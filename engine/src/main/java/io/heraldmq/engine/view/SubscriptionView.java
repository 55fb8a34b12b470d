package io.heraldmq.engine.view;

import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/**
 * A subscription to a topic.
 *
 * @param name null unless it is durable
 * @param consumerId null while nobody reads it
 */
public record SubscriptionView(
    Destination destination,
    boolean durable,
    boolean active,
    String clientId,
    @Nullable String name,
    @Nullable String selector,
    @Nullable String connectionId,
    @Nullable String consumerId,
    Counts counts) {}

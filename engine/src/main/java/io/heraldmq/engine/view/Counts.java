package io.heraldmq.engine.view;

import org.jspecify.annotations.Nullable;

/**
 * What a destination or subscription holds, and what has passed through it since the start.
 *
 * @param size waiting and in flight
 * @param dequeued acknowledged, expired, dead-lettered, or taken out by an operator
 * @param memoryBytes of its messages in the cache
 * @param oldestAgeMillis since the message at its front reached the broker; 0 if it is empty, and
 *     null until that message has been read from disk
 * @param minWaitMillis like the other waits, from arrival to dispatch
 */
public record Counts(
    long size,
    long inFlight,
    long enqueued,
    long dispatched,
    long dequeued,
    long expired,
    long memoryBytes,
    long averageMessageBytes,
    @Nullable Long oldestAgeMillis,
    long minWaitMillis,
    long maxWaitMillis,
    double averageWaitMillis) {}

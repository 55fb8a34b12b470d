package io.heraldmq.engine.view;

import io.heraldmq.message.Destination;

/**
 * A queue or topic. A topic's counts add up its subscriptions', but for {@code enqueued}, which is
 * what was published.
 *
 * @param blockedSends how many sends have had to wait for space
 * @param groups how many message groups have an owner
 */
public record DestinationView(
    Destination destination,
    String name,
    Counts counts,
    long consumers,
    long producers,
    long blockedSends,
    long memoryLimitBytes,
    long groups,
    boolean paused,
    boolean traced,
    boolean deadLetterQueue) {}

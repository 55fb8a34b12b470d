package io.heraldmq.engine.view;

import org.jspecify.annotations.Nullable;

/**
 * A client's connection.
 *
 * @param blocked whether a send of its waits for space
 * @param slow whether its socket takes no more for now
 */
public record ConnectionView(
    String id,
    String clientId,
    @Nullable String userName,
    String remoteAddress,
    long connectedMillis,
    long consumers,
    long producers,
    long unacknowledged,
    boolean blocked,
    boolean slow) {}

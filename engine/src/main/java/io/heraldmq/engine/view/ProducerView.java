package io.heraldmq.engine.view;

import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/**
 * A producer that its client has announced.
 *
 * @param destination null if each message names its own
 * @param blocked whether a send of its waits for space
 */
public record ProducerView(
    String id,
    String connectionId,
    String clientId,
    @Nullable String userName,
    String remoteAddress,
    @Nullable Destination destination,
    boolean blocked) {}

package io.heraldmq.message;

import org.jspecify.annotations.Nullable;

/**
 * What a producer asked for.
 *
 * @param destination null if each message names its own
 * @param windowBytes how much it sends ahead of the broker's receipts; 0 for no bound
 */
public record ProducerDetails(ProducerId id, @Nullable Destination destination, int windowBytes)
    implements Subject {}

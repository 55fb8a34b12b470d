package io.heraldmq.engine.view;

import org.jspecify.annotations.Nullable;

/**
 * A transaction that has not ended. A prepared one belongs to no connection.
 *
 * @param ageMillis for one from before a restart, since that restart
 */
public record TransactionView(
    String id,
    boolean xa,
    boolean prepared,
    @Nullable String connectionId,
    @Nullable String clientId,
    long ageMillis,
    long sends,
    long acknowledgements) {}

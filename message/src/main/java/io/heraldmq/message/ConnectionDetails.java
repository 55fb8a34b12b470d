package io.heraldmq.message;

import org.jspecify.annotations.Nullable;

/** Who a connection is. It holds no password, so it may be shown to others. */
public record ConnectionDetails(
    String connectionId,
    String clientId,
    @Nullable String userName,
    String remoteAddress,
    boolean faultTolerant)
    implements Subject {}

package io.heraldmq.engine.view;

import org.jspecify.annotations.Nullable;

/**
 * A bridge to another broker. Its counts of messages start again with each connection.
 *
 * @param address where it dials, or else the other end of its connection; null if it is down and
 *     the other broker dials
 * @param exactlyOnce whether the other broker is known to be a Herald
 * @param sinceMillis when it connected, or was first found to be down
 * @param consumers those here that stand in for the other broker's
 * @param inDoubt messages that may have crossed, and are kept from consumers until that is known
 * @param problem why it is down
 */
public record BridgeView(
    String name,
    boolean connected,
    boolean sends,
    boolean receives,
    @Nullable String address,
    @Nullable String remoteBrokerName,
    @Nullable String connectionId,
    boolean exactlyOnce,
    long sinceMillis,
    long consumers,
    long forwarded,
    long received,
    long inFlight,
    long inDoubt,
    @Nullable String problem) {}

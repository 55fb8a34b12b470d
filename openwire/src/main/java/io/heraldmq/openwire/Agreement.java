package io.heraldmq.openwire;

/**
 * The settings that two {@link Offer}s come to.
 *
 * @param cacheSlots 0 if there is no cache
 * @param maxFrameBytes the longest frame, not counting its length field
 * @param maxInactivityMillis 0 if neither side checks for silence
 * @param inactivityDelayMillis how long after the handshake those checks begin
 */
public record Agreement(
    int version,
    boolean tight,
    int cacheSlots,
    boolean stackTraces,
    int maxFrameBytes,
    long maxInactivityMillis,
    long inactivityDelayMillis) {}

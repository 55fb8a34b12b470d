package io.heraldmq.engine.config;

/**
 * When to close a consumer that does not keep up.
 *
 * @param maxAckAgeMillis if above 0, slow means no acknowledgement for this long; else a full
 *     prefetch
 * @param ignoreIdle whether a consumer that holds no message is never slow
 * @param maxSlowMillis how long it may be slow at a stretch; 0 or less for no bound
 * @param maxSlowCount how many times it may become slow; 0 or less for no bound
 */
public record SlowConsumerStrategy(
    long maxAckAgeMillis,
    boolean ignoreIdle,
    long checkPeriodMillis,
    long maxSlowMillis,
    long maxSlowCount,
    boolean abortConnection) {}

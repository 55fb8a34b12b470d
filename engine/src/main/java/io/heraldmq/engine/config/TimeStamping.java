package io.heraldmq.engine.config;

/**
 * Replaces the sender's clock with the broker's in timestamp and expiration.
 *
 * @param defaultLifeMillis for messages that would live for ever; 0 leaves them so
 * @param maxLifeMillis 0 for no bound
 * @param futureOnly whether to leave a message alone whose expiration this would bring forward
 */
public record TimeStamping(long defaultLifeMillis, long maxLifeMillis, boolean futureOnly) {}

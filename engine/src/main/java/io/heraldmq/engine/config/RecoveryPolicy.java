package io.heraldmq.engine.config;

/**
 * How much of a topic's past is kept, in memory, for retroactive consumers. Every bound applies.
 */
public record RecoveryPolicy(int maxMessages, long maxBytes, long maxAgeMillis) {
  /** The bound where the policy itself sets none on size. */
  public static final long DEFAULT_MAX_BYTES = 16 << 20;

  public static final RecoveryPolicy NONE = new RecoveryPolicy(0, 0, 0);

  public static RecoveryPolicy count(int messages) {
    return new RecoveryPolicy(messages, DEFAULT_MAX_BYTES, Long.MAX_VALUE);
  }

  public static RecoveryPolicy size(long bytes) {
    return new RecoveryPolicy(Integer.MAX_VALUE, bytes, Long.MAX_VALUE);
  }

  public static RecoveryPolicy age(long millis) {
    return new RecoveryPolicy(Integer.MAX_VALUE, DEFAULT_MAX_BYTES, millis);
  }
}

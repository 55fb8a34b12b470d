package io.heraldmq.store;

/**
 * How much a store may take.
 *
 * @param memoryBytes heap for cached messages and index pages
 * @param journalBytes disk for persistent messages
 * @param spillBytes disk for non-persistent messages that do not fit in memory
 */
public record StoreLimits(long memoryBytes, long journalBytes, long spillBytes) {
  /** Leaves only the heap and the disk themselves as bounds. */
  public static final StoreLimits NONE =
      new StoreLimits(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
}

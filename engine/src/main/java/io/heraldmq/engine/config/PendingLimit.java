package io.heraldmq.engine.config;

/** How many messages may wait for a topic subscriber beyond its prefetch. The oldest go first. */
public sealed interface PendingLimit {
  PendingLimit NONE = new Constant(-1);

  /** Negative for no limit. */
  int forPrefetch(int prefetch);

  record Constant(int limit) implements PendingLimit {
    @Override
    public int forPrefetch(int prefetch) {
      return limit;
    }
  }

  record PrefetchMultiple(double multiplier) implements PendingLimit {
    @Override
    public int forPrefetch(int prefetch) {
      return (int) (prefetch * multiplier);
    }
  }
}

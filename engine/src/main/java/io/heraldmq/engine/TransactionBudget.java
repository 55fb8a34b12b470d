package io.heraldmq.engine;

/** Bounds the heap that all open transactions take together. */
final class TransactionBudget {
  /** What is left of a send once its message is on disk takes a quarter of this. */
  final Quota operations = new Quota("messages in open transactions", 1_024);

  private final long mostCachedBytes;
  private long cachedBytes;

  TransactionBudget(long mostCachedBytes) {
    this.mostCachedBytes = mostCachedBytes;
  }

  boolean tryCache(int bytes) {
    if (cachedBytes + bytes > mostCachedBytes) {
      return false;
    }
    cachedBytes += bytes;
    return true;
  }

  void release(int operationCount, long bytes) {
    operations.add(-operationCount);
    cachedBytes -= bytes;
  }
}

package io.heraldmq.engine;

/** Bounds the heap that all open transactions take together. */
final class TransactionBudget {
  final Quota operations;

  private final long mostCachedBytes;
  private long cachedBytes;

  TransactionBudget(Quotas quotas, long mostCachedBytes) {
    // What a send takes is what is left of it once its message is on disk.
    operations = quotas.ofThings("messages in open transactions", 1_024, 256);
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

package io.heraldmq.engine;

/** Bounds the heap that all open transactions take together. */
final class TransactionBudget {
  // What is left of a send once its message is on disk, or of an acknowledged delivery.
  private static final int BYTES_EACH = 256;

  private final long mostCachedBytes;
  final long mostOperations = Runtime.getRuntime().maxMemory() / 4 / BYTES_EACH;
  private long cachedBytes;
  private long operations;

  TransactionBudget(long mostCachedBytes) {
    this.mostCachedBytes = mostCachedBytes;
  }

  boolean tryCount() {
    if (operations >= mostOperations) {
      return false;
    }
    operations++;
    return true;
  }

  boolean tryCache(int bytes) {
    if (cachedBytes + bytes > mostCachedBytes) {
      return false;
    }
    cachedBytes += bytes;
    return true;
  }

  void release(int operationCount, long bytes) {
    operations -= operationCount;
    cachedBytes -= bytes;
  }
}

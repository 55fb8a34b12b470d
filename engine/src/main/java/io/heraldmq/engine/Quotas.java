package io.heraldmq.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** One engine's quotas, and the bytes that they draw from the ceiling. */
final class Quotas implements LongSupplier {
  private final HeapCeiling ceiling;
  private final List<Quota> all = new ArrayList<>();

  Quotas(HeapCeiling ceiling) {
    this.ceiling = ceiling;
  }

  /**
   * Allows one of the things for each so many bytes of the heap.
   *
   * @param takenBytesEach what one really takes, as measured
   */
  Quota ofThings(String things, int heapBytesEach, int takenBytesEach) {
    return keep(
        new Quota(things, heapBytesEach, takenBytesEach, ceiling.mostBytesOfOneKind(), ceiling));
  }

  /** Allows the heap's size divided by this. */
  Quota ofBytes(String things, int heapShares) {
    return ofThings("bytes of " + things, heapShares, 1);
  }

  /** The same, for bytes that each of their holders counts. Only the share itself is drawn. */
  Quota ofSharedBytes(String things, int heapShares) {
    long shareBytes = Runtime.getRuntime().maxMemory() / heapShares;
    return keep(new Quota("bytes of " + things, heapShares, 1, shareBytes, ceiling));
  }

  void open() {
    ceiling.add(this);
  }

  void close() {
    ceiling.remove(this);
  }

  /** At each tick, so that a message need only compare two numbers. */
  void review() {
    long freeBytes = ceiling.freeBytes();
    all.forEach(quota -> quota.review(freeBytes));
  }

  @Override
  public long getAsLong() {
    long bytes = 0;
    for (Quota quota : all) {
      bytes += quota.takenBytes();
    }
    return bytes;
  }

  private Quota keep(Quota quota) {
    all.add(quota);
    return quota;
  }
}

package io.heraldmq.engine;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;

/**
 * The part of the heap that all quotas draw on, since their own limits add up to far more. The
 * engines and connectors of one thread share it.
 */
public final class HeapCeiling {
  /** However little room there is, each quota keeps its own limit divided by this. */
  private static final int LEAST_PARTS = 64;

  /** For the broker itself, and the buffers that do not shrink with the heap. */
  private static final int FIXED_BYTES = 16 << 20;

  private final long heapBytes = Runtime.getRuntime().maxMemory();

  /** The rest is for the store's cache, for what passes through, and for the collector. */
  private final long mostBytes = Math.max(heapBytes / 4, (heapBytes - FIXED_BYTES) / 2);

  private final List<LongSupplier> users = new CopyOnWriteArrayList<>();

  /** Counts the bytes that it reports, which are asked for on the engine thread only. */
  public void add(LongSupplier user) {
    users.add(user);
  }

  void remove(LongSupplier user) {
    users.remove(user);
  }

  /** A kind that may pass its limit draws no more than this, or it would leave the others none. */
  long mostBytesOfOneKind() {
    return shareOf(mostBytes);
  }

  public long freeBytes() {
    long free = mostBytes;
    for (LongSupplier user : users) {
      free -= user.getAsLong();
    }
    return free;
  }

  /**
   * How many things of one kind there may be now. A kind gets four fifths of what the others have
   * left, so a client that leaks one kind does not deny the rest to everyone.
   */
  public static long limitOf(long most, long used, int bytesEach, long freeBytes) {
    long fitting = shareOf(used + freeBytes / bytesEach);
    return Math.min(most, Math.max(most / LEAST_PARTS, fitting));
  }

  private static long shareOf(long left) {
    return left * 4 / 5;
  }
}

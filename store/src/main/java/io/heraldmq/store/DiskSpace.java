package io.heraldmq.store;

import io.heraldmq.store.log.Worker;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Says whether new messages may take more disk. Owner thread only. */
final class DiskSpace {
  private static final long LARGEST_SEGMENT_BYTES = 32 << 20;
  private static final long SMALLEST_SEGMENT_BYTES = 16 << 10;
  private static final long LARGEST_RESERVE_BYTES = 256 << 20;
  private static final long POLL_MILLIS = 500;

  private record Reading(long freeBytes, long usedBytes) {}

  private final StoreFiles files;
  private final StoreLimits limits;
  private final Worker worker;
  private final long diskBytes;

  /** Kept free for acknowledgements, checkpoints and compaction, so that a full disk can drain. */
  private final long reserveBytes;

  private Reading reading;
  private long polledMillis;

  DiskSpace(StoreFiles files, StoreLimits limits, Worker worker) throws IOException {
    this.files = files;
    this.limits = limits;
    this.worker = worker;
    diskBytes = files.disk().totalBytes();
    reserveBytes = Math.min(LARGEST_RESERVE_BYTES, diskBytes / 4);
    reading = read();
  }

  /** Small against every limit, since the segment being written is never reclaimed. */
  long segmentBytes() {
    long limit = Math.min(reserveBytes, Math.min(limits.journalBytes(), limits.spillBytes()));
    return Math.max(SMALLEST_SEGMENT_BYTES, Math.min(LARGEST_SEGMENT_BYTES, limit / 8));
  }

  long diskBytes() {
    return diskBytes;
  }

  void onTick(long nowMillis) {
    if (Math.abs(nowMillis - polledMillis) >= POLL_MILLIS) {
      polledMillis = nowMillis;
      worker.submit(
          () -> {
            files.disk().keepReserve(reserveBytes);
            return read();
          },
          latest -> reading = latest);
    }
  }

  /**
   * @param unwrittenBytes those that are on their way to this kind's files
   * @param owedBytes all that the disk may yet have to take, those included
   */
  @Nullable Shortage shortage(boolean persistent, long unwrittenBytes, long owedBytes) {
    long used = (persistent ? files.journal() : files.spill()).bytes() + unwrittenBytes;
    long limit = persistent ? limits.journalBytes() : limits.spillBytes();
    if (used >= limit) {
      return new Shortage(persistent ? "storeUsage" : "tempUsage", used, limit);
    }
    // Non-persistent traffic needs no disk, while the reserve could easily take what is in memory.
    return persistent || used > 0 || owedBytes > reserveBytes / 8
        ? shortageOfDisk(owedBytes, reserveBytes)
        : null;
  }

  @Nullable Shortage lackOfDiskFor(long bytes) {
    return shortageOfDisk(bytes, reserveBytes / 2);
  }

  /** The limits let one more message pass, but the reserve must be able to take it. */
  @Nullable Shortage shortageForLarge(long messageBytes, long unwrittenBytes) {
    return messageBytes < reserveBytes / 8
        ? null
        : shortageOfDisk(unwrittenBytes + messageBytes, reserveBytes);
  }

  private @Nullable Shortage shortageOfDisk(long moreBytes, long keptFreeBytes) {
    long all = usedBytes() + moreBytes;
    // The reading is up to half a second old, and producers could spend the reserve in less.
    long room =
        files.disk().hasRunOut() ? 0 : reading.freeBytes() + reading.usedBytes() - keptFreeBytes;
    return all >= room ? new Shortage(Shortage.FREE_DISK, all, Math.max(0, room)) : null;
  }

  private Reading read() throws IOException {
    long used = usedBytes();
    return new Reading(files.disk().freeBytes(), used);
  }

  private long usedBytes() {
    return files.journal().bytes() + files.index().bytes() + files.spill().bytes();
  }
}

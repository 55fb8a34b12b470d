package io.heraldmq.store;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.log.Batch;
import io.heraldmq.store.log.SegmentWriter;
import java.io.Closeable;
import java.io.IOException;

/**
 * A store that only follows the batches of another, and so could take its place. It does all its
 * work in the caller's thread.
 */
public final class Replica implements Closeable {
  private final InlineStore inline;
  private final Store store;

  /** Recovers the folder's store, or starts one. */
  public Replica(Disk disk, StoreLimits limits) throws IOException {
    inline = new InlineStore(disk, limits);
    store = inline.store();
  }

  /** Drops the journal from this position on, since what was not synced may be torn anywhere. */
  public static void cutJournal(Disk disk, long position) throws IOException {
    // No record is read, so the store's ID does not matter.
    StoreFiles.find(disk, 0).journal().cutAt(position);
  }

  /** How far anything has been written, whole or not. */
  public static long endOfJournalFiles(Disk disk) throws IOException {
    return StoreFiles.find(disk, 0).journal().end();
  }

  public long lastBatch() {
    return store.latestBatch();
  }

  public long journalEnd() {
    return store.journalEnd();
  }

  /** Write each batch here before {@link #apply}, and sync it if a checkpoint follows it. */
  public SegmentWriter journalFiles() {
    return store.journalFiles();
  }

  public void apply(Batch batch) throws IOException {
    store.follow(batch);
    inline.work();
  }

  @Override
  public void close() throws IOException {
    inline.close();
  }
}

package io.heraldmq.store;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.log.RecordFormat;
import io.heraldmq.store.log.Segments;
import java.io.IOException;

/** The three series of segments in a store's folder. */
record StoreFiles(Disk disk, Segments journal, Segments index, Segments spill) {
  static final String JOURNAL = "journal";

  static StoreFiles find(Disk disk, long storeId) throws IOException {
    var format = new RecordFormat(storeId);
    return new StoreFiles(
        disk,
        new Segments(disk, JOURNAL, format),
        new Segments(disk, "index", format),
        new Segments(disk, "spill", format));
  }

  void checkSparseFiles() throws IOException {
    journal.checkSparseFiles();
    index.checkSparseFiles();
  }

  /** Deletes what the last run left that no later one needs. */
  void deleteLeftovers() throws IOException {
    // After a kill, the files that replace them may not have reached the disk yet.
    disk.syncFolder();
    journal.finishCompactions();
    index.finishCompactions();
    spill.finishCompactions();
    for (Segments.Segment segment : spill.list()) {
      spill.delete(segment);
    }
    for (String name : disk.list()) {
      if (name.endsWith(Disk.DRAFT_SUFFIX)) {
        disk.delete(name);
      }
    }
    disk.syncFolder();
  }

  /** The series that holds the message with this locator. */
  Segments of(long locator) {
    return locator > 0 ? journal : spill;
  }
}

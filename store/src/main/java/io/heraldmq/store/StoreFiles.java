package io.heraldmq.store;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.log.RecordFormat;
import io.heraldmq.store.log.Segments;
import java.io.IOException;

/** The three series of segments in a store's folder. */
record StoreFiles(Disk disk, Segments journal, Segments index, Segments spill) {
  static StoreFiles find(Disk disk, long storeId) throws IOException {
    var format = new RecordFormat(storeId);
    return new StoreFiles(
        disk,
        new Segments(disk, "journal", format),
        new Segments(disk, "index", format),
        new Segments(disk, "spill", format));
  }

  /** The series that holds the message with this locator. */
  Segments of(long locator) {
    return locator > 0 ? journal : spill;
  }
}

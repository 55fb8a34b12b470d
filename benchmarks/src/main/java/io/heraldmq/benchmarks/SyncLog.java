package io.heraldmq.benchmarks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** The syncs that slow_sync.c saw. Its clock is the one behind {@link System#nanoTime}. */
record SyncLog(Path file) {
  private static final int ENTRY_BYTES = 2 * Long.BYTES;

  long count() {
    return file.toFile().length() / ENTRY_BYTES;
  }

  boolean hasSyncWithin(long from, long to) throws IOException {
    var entries = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder());
    while (entries.remaining() >= ENTRY_BYTES) {
      long start = entries.getLong();
      long end = entries.getLong();
      if (start >= from && end <= to) {
        return true;
      }
    }
    return false;
  }
}

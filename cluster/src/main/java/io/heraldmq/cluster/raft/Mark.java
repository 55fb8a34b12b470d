package io.heraldmq.cluster.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.log.StoreDamagedException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.ratis.server.protocol.TermIndex;

/**
 * How far a store's synced files reach, in the Raft log and in the journal. The store with its mark
 * is what Raft calls a snapshot.
 *
 * @param index {@link #NO_INDEX} before the first entry
 */
public record Mark(long term, long index, long batch, long journalEnd) {
  static final long NO_INDEX = -1;
  static final String FILE = "raft-mark";
  private static final int FORMAT = 1;

  static Mark readFrom(Disk disk) throws IOException {
    try (DiskFile file = disk.read(FILE)) {
      String text = new String(file.readFrom(0), UTF_8).strip();
      if (!text.matches(FORMAT + "( -?\\d{1,18}){4}")) {
        throw new StoreDamagedException(disk.describe(FILE) + " is damaged, or of a newer Herald.");
      }
      long[] numbers = Arrays.stream(text.split(" ", -1)).mapToLong(Long::parseLong).toArray();
      return new Mark(numbers[1], numbers[2], numbers[3], numbers[4]);
    }
  }

  void writeTo(Disk disk) throws IOException {
    byte[] bytes =
        (FORMAT + " " + term + " " + index + " " + batch + " " + journalEnd + "\n").getBytes(UTF_8);
    disk.writeWhole(FILE, file -> file.write(0, bytes, bytes.length));
  }

  TermIndex termIndex() {
    return TermIndex.valueOf(term, index);
  }
}

package io.heraldmq.cluster.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.log.StoreDamagedException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.ratis.server.protocol.TermIndex;

/**
 * A place in the Raft log, with the last batch and the journal's end there.
 *
 * @param index {@link #NO_INDEX} before the first entry
 */
public record Mark(long term, long index, long batch, long journalEnd) {
  static final long NO_INDEX = -1;

  /** How far the store's synced files reach. */
  static final String SYNCED = "raft-mark";

  /** The entry before the first that the Raft log must still have. Only its place there counts. */
  static final String BASE = "raft-base";

  private static final int FORMAT = 1;

  static Mark readFrom(Disk disk, String name) throws IOException {
    try (DiskFile file = disk.read(name)) {
      String text = new String(file.readFrom(0), UTF_8).strip();
      if (!text.matches(FORMAT + "( -?\\d{1,18}){4}")) {
        throw new StoreDamagedException(disk.describe(name) + " is damaged, or of a newer Herald.");
      }
      long[] numbers = Arrays.stream(text.split(" ", -1)).mapToLong(Long::parseLong).toArray();
      return new Mark(numbers[1], numbers[2], numbers[3], numbers[4]);
    }
  }

  /** Makes whole a store that has no Raft log before this place. */
  void seal(Disk disk) throws IOException {
    writeTo(disk, BASE);
    writeTo(disk, SYNCED);
  }

  void writeTo(Disk disk, String name) throws IOException {
    byte[] bytes =
        (FORMAT + " " + term + " " + index + " " + batch + " " + journalEnd + "\n").getBytes(UTF_8);
    disk.writeWhole(name, file -> file.write(0, bytes, bytes.length));
  }

  TermIndex termIndex() {
    return TermIndex.valueOf(term, index);
  }
}

package io.heraldmq.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.simulation.SimulatedDisk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecordScanTest {
  private static final long START = 1_000;

  private final RecordFormat format = new RecordFormat(7);

  @Test
  void windowsFindWhatALookAtEveryByteOfTheWholeFileFinds() throws IOException {
    for (int seed = 0; seed < 30; seed++) {
      byte[] bytes = damagedSegment(new Random(seed));
      List<String> expected = new ArrayList<>();
      int end = 0;
      for (int at = 0; at < bytes.length; ) {
        int size = format.intactSize(bytes, at, START + at);
        if (size > 0) {
          expected.add(describe(at - end, new Extent(START + at, size), bytes[at] < 0));
          end = at + size;
        }
        at += Math.max(1, size);
      }
      int last = bytes.length;
      while (bytes[last - 1] == 0) {
        last--;
      }

      try (DiskFile file = new SimulatedDisk(1).write("journal")) {
        file.write(0, bytes, bytes.length);
        var window = new FileWindow(file);
        var scan = new RecordScan(window, format, 0, bytes.length, START);
        List<String> found = new ArrayList<>();
        while (scan.next()) {
          found.add(describe(scan.skippedBytes(), scan.record(), scan.isState()));
          assertThat(scan.payload().number()).isEqualTo(scan.record().size() % 100);
        }

        assertThat(found).as("seed %d", seed).isNotEmpty().isEqualTo(expected);
        assertThat(scan.skippedBytes()).isEqualTo(bytes.length - end);
        assertThat(window.endBeforeZeros(0)).isEqualTo(last);
      }
    }
  }

  private static String describe(long skippedBytes, Extent record, boolean state) {
    return skippedBytes + " " + record + " " + state;
  }

  /** Most records are so small that headers lie across the edges of windows. */
  private byte[] damagedSegment(Random random) {
    byte[] bytes = new byte[5 * FileWindow.BYTES];
    random.nextBytes(bytes);
    for (int at = 0, size; at < 3 * FileWindow.BYTES; at += size) {
      size = 13 + random.nextInt(random.nextInt(4_000) == 0 ? 2 * FileWindow.BYTES - 13 : 30);
      bytes[at + RecordFormat.HEADER_BYTES] = (byte) (size % 100);
      format.seal(bytes, at, size, START + at, random.nextBoolean());
      switch (random.nextInt(20)) {
        case 0 -> bytes[at + random.nextInt(size)] ^= (byte) (1 << random.nextInt(8));
        case 1 -> Arrays.fill(bytes, at, at + size, (byte) 0);
        default -> {}
      }
    }
    int length = 2 * FileWindow.BYTES + random.nextInt(2 * FileWindow.BYTES);
    int padding = random.nextBoolean() ? 0 : random.nextInt(Segments.MOST_PADDING_BYTES);
    return Arrays.copyOf(Arrays.copyOf(bytes, length), length + padding);
  }
}

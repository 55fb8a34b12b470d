package io.heraldmq.store;

import static io.heraldmq.store.simulation.NumberedMessages.message;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.LocalDisk;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.log.Appender;
import io.heraldmq.store.log.Chunk;
import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.SegmentWriter;
import io.heraldmq.store.log.Segments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
  private static final long STORE_ID = 7;
  private static final int SEGMENT_BYTES = 32 << 20;
  private static final int CONTENT_BYTES = 8 << 10;

  @TempDir Path folder;

  /** What follows the checkpoint, what no batch vouches for and what is torn each pass the heap. */
  @Test
  void fullSegmentsAreSalvagedAndRecoveredInAHeapOfHalfTheirSize() throws Exception {
    Path store = Files.createDirectory(folder.resolve("store"));
    Path saved = Files.createDirectory(folder.resolve("saved"));
    Path output = folder.resolve("output");
    writeCrashedStore(LocalDisk.scratch(store));
    assertThat(Files.size(store.resolve("journal-0000000000000001"))).isGreaterThan(SEGMENT_BYTES);

    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx16m",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapTest.class.getName(),
                store.toString(),
                saved.toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(jvm.waitFor(2, MINUTES)).isTrue();
    } finally {
      jvm.destroyForcibly();
    }

    assertThat(Files.readAllLines(output)).endsWith("damage: []", "6000", "6000");
    assertThat(store).isDirectoryContaining("glob:**/torn-*");
  }

  public static void main(String[] folders) throws IOException {
    try (var survey = new Survey(LocalDisk.scratch(Path.of(folders[0])))) {
      survey.rebuildIn(LocalDisk.scratch(Path.of(folders[1])));
      System.out.println("damage: " + survey.damage());
    }
    for (String each : folders) {
      try (var opened = new InlineStore(LocalDisk.scratch(Path.of(each)), StoreLimits.NONE)) {
        System.out.println(opened.store().backlog(1).size());
      }
    }
  }

  /** By hand, since a store's own segments are smaller on a small disk. */
  private static void writeCrashedStore(Disk disk) throws IOException {
    new CheckpointFiles(disk)
        .write(STORE_ID, new Snapshot(Snapshot.Ends.EMPTY, List.of(), List.of()), Tables.empty());
    Segments journal = StoreFiles.find(disk, STORE_ID).journal();
    var appender = new Appender(journal, Segments.FIRST_POSITION, SEGMENT_BYTES);
    try (var writer = new SegmentWriter(journal, false)) {
      for (int sequence = 0; sequence < 8_000; sequence++) {
        Extent body = appender.append(message(sequence, CONTENT_BYTES, true));
        if (sequence < 6_000) {
          var state = new ByteWriter().number(sequence + 1).number(Math.min(sequence, 4_000));
          state.number(Operations.ENQUEUE).number(1).number(0).number(sequence);
          appender.append(state.number(body.position()).number(body.size()).number(0).number(0));
        }
        List<Chunk> chunks = appender.take();
        writer.write(chunks);
        appender.onWritten(chunks);
      }
    }
  }
}

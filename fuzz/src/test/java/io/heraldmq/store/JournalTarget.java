package io.heraldmq.store;

import static io.heraldmq.fuzz.Contents.assertSameContents;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.fuzz.Parts;
import io.heraldmq.fuzz.Target;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerId;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.log.Checksums;
import io.heraldmq.store.simulation.NumberedMessages;
import io.heraldmq.store.simulation.SimulatedDisk;
import io.heraldmq.store.simulation.SimulatedStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A store refuses its files with an {@link IOException}, or else works: its messages can be read,
 * it takes a new one, and it has the same ones after a restart. The setting says whether to repair
 * the checksums first. The further parts are a file's name and its bytes, in turn.
 */
public final class JournalTarget implements Target {
  private static final long STORE_ID = 7;
  private static final long DISK_BYTES = 128 << 10;
  private static final StoreLimits LIMITS = new StoreLimits(64 << 10, DISK_BYTES, DISK_BYTES);
  private static final int MOST_MESSAGES = 100_000;
  private static final int KEPT_ZEROS = 32;

  @Override
  public void check(byte[] input) throws IOException {
    SimulatedDisk disk = diskOf(Parts.of(input));
    SimulatedStore run;
    try {
      run = open(disk);
    } catch (IOException refused) {
      assertEquals(0, disk.openFiles(), "files left open");
      return;
    }
    List<Message> found = browse(run, 1);
    browse(run, 2);
    if (hasRefused(run)) {
      return;
    }
    Message added = NumberedMessages.message(0, 1, true);
    run.store.backlog(1).add(new Body(added), Placement.PLAIN, 0);
    found.add(added);
    run.commit();
    boolean stopped = run.stop();
    if (!hasRefused(run)) {
      assertTrue(stopped, "it stops");
      assertEquals(0, disk.openFiles(), "files left open");
      assertSameContents(found, browse(open(disk), 1), "after a restart");
    }
  }

  /** The files at each step of a store's life. Each run of it begins a segment. */
  @Override
  public List<byte[]> seeds() throws IOException {
    var disk = new SimulatedDisk(1);
    new CheckpointFiles(disk)
        .write(STORE_ID, new Snapshot(Snapshot.Ends.EMPTY, List.of(), List.of()), Tables.empty());
    List<byte[]> seeds = new ArrayList<>();
    for (int life = 0; life < 3; life++) {
      SimulatedStore run = open(disk);
      work(run, life);
      seeds.add(inputOf(disk, life == 0 ? 0 : 1));
      seeds.add(inputOf(disk, 1));
      run.passCheckpoints(2);
      run.stop();
      seeds.add(inputOf(disk, 1));
    }
    return seeds;
  }

  private static void work(SimulatedStore run, int life) {
    Store store = run.store;
    for (int i = 0; i < 4; i++) {
      var body = new Body(NumberedMessages.message(4L * life + i, 3, true));
      store.backlog(1).add(body, new Placement(i / 3, i, life), 0);
      store.backlog(2 + i % 2).add(body, Placement.PLAIN, 0);
    }
    store.put("key" + life, new byte[] {1});
    SentNumbers numbers = store.ledger().of(new ProducerId("ID:a", 1, 1));
    numbers.add(2L * life);
    store.ledger().save(numbers);
    run.commit();
    store.delete("key0");
    store.drop(store.backlog(3));
    for (long id = 1; id <= 2; id++) {
      Cursor cursor = store.backlog(id).cursor();
      for (int i = 0; run.find(cursor); i++) {
        Entry entry = cursor.take();
        if (id == 2 || i > 1) {
          entry.remove();
        } else if (i == 0) {
          entry.markDispatched(1);
        } else {
          entry.setFailures(2);
        }
      }
      cursor.close();
    }
    run.commit();
  }

  private static SimulatedStore open(SimulatedDisk disk) throws IOException {
    return new SimulatedStore(disk, LIMITS, 1);
  }

  /** Some damage shows only when a record is read. Any other failure is thrown. */
  private static boolean hasRefused(SimulatedStore run) {
    for (Throwable failure : run.failures) {
      if (!(failure instanceof IOException)) {
        throw new AssertionError(failure);
      }
    }
    return !run.failures.isEmpty();
  }

  private static List<Message> browse(SimulatedStore run, long backlogId) {
    List<Message> found = new ArrayList<>();
    Cursor cursor = run.store.backlog(backlogId).browsingCursor();
    while (run.find(cursor)) {
      found.add(cursor.message());
      assertTrue(found.size() < MOST_MESSAGES, "the backlog ends");
      cursor.skip();
    }
    if (run.failures.isEmpty()) {
      assertEquals(run.store.backlog(backlogId).size(), found.size(), "messages that can be read");
    }
    return found;
  }

  private static SimulatedDisk diskOf(Parts parts) throws IOException {
    var disk = new SimulatedDisk(1);
    for (int i = 1; i + 1 < parts.all().size(); i += 2) {
      byte[] bytes = parts.bytes(i + 1);
      if (parts.setting(0) != 0) {
        Checksums.repair(parts.text(i), bytes, STORE_ID);
      }
      try (DiskFile file = disk.write(parts.text(i))) {
        file.write(0, bytes, bytes.length);
      }
    }
    return disk;
  }

  private static byte[] inputOf(SimulatedDisk disk, int repair) {
    List<byte[]> parts = new ArrayList<>();
    parts.add(new byte[] {(byte) repair});
    for (String name : disk.names("")) {
      parts.add(name.getBytes(UTF_8));
      parts.add(withLessPadding(disk.contents(name)));
    }
    return Parts.join(parts);
  }

  private static byte[] withLessPadding(byte[] file) {
    int end = file.length;
    while (end > 0 && file[end - 1] == 0) {
      end--;
    }
    return Arrays.copyOf(file, Math.min(file.length, end + KEPT_ZEROS));
  }
}

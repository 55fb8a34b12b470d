package io.heraldmq.store;

import static io.heraldmq.store.simulation.NumberedMessages.message;
import static io.heraldmq.store.simulation.NumberedMessages.numberOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.store.simulation.NumberedMessages;
import io.heraldmq.store.simulation.SimulatedDisk;
import io.heraldmq.store.simulation.SimulatedStore;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;

/** A store with small segments and one backlog of numbered messages, on a simulated disk. */
abstract class StoreStories {
  static final int SEGMENT_BYTES = 16 << 10;
  static final int CONTENT_BYTES = 1_000;
  static final long DISK_LIMIT_BYTES = 8 * SEGMENT_BYTES;
  static final long CACHE_BYTES = 64 << 10;

  final SimulatedDisk disk = new SimulatedDisk(1);
  SimulatedStore run;
  Store store;
  Backlog orders;

  @BeforeEach
  void open() throws IOException {
    open(new StoreLimits(CACHE_BYTES, DISK_LIMIT_BYTES, DISK_LIMIT_BYTES));
  }

  void open(StoreLimits limits) throws IOException {
    run = new SimulatedStore(disk, limits, 1);
    store = run.store;
    orders = store.backlog(1);
  }

  void losePowerAndOpen() throws IOException {
    disk.losePower();
    open();
  }

  static Body body(long number) {
    return new Body(message(number, CONTENT_BYTES, true));
  }

  static List<Long> numbers(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  /** Commits each in a batch of its own. */
  void send(long first, long last) {
    for (long number = first; number <= last; number++) {
      orders.add(body(number), Placement.PLAIN, 0);
      run.commit();
    }
  }

  List<Long> browse() {
    List<Long> found = new ArrayList<>();
    Cursor cursor = orders.browsingCursor();
    while (run.find(cursor)) {
      found.add(numberOf(cursor.message()));
      cursor.skip();
    }
    assertThat(run.failures).isEmpty();
    return found;
  }

  void consume(LongPredicate which) {
    Cursor cursor = orders.cursor();
    while (run.find(cursor)) {
      if (which.test(numberOf(cursor.message()))) {
        cursor.take().remove();
      } else {
        cursor.skip();
      }
    }
    cursor.close();
    run.commit();
  }

  /** Stands on the first entry that waits. */
  Cursor first() {
    Cursor cursor = orders.cursor();
    assertThat(run.find(cursor)).isTrue();
    return cursor;
  }

  record Spot(String file, int offset) {}

  /** Where this message's content begins in the journal. */
  Spot spotOf(long number) {
    String content = latin(NumberedMessages.content(number, CONTENT_BYTES));
    return disk.names("journal-").stream()
        .map(name -> new Spot(name, latin(disk.contents(name)).indexOf(content)))
        .filter(spot -> spot.offset() >= 0)
        .findFirst()
        .orElseThrow();
  }

  String last(String prefix) {
    List<String> names = disk.names(prefix);
    return names.get(names.size() - 1);
  }

  static SimulatedDisk copyOf(SimulatedDisk original) throws IOException {
    var copy = new SimulatedDisk(3);
    for (String name : original.names("")) {
      byte[] bytes = original.contents(name);
      copy.writeWhole(name, file -> file.write(0, bytes, bytes.length));
    }
    return copy;
  }

  private static String latin(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}

package io.heraldmq.store.model;

import static io.heraldmq.store.simulation.NumberedMessages.message;
import static io.heraldmq.store.simulation.NumberedMessages.numberOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.message.ProducerId;
import io.heraldmq.store.Body;
import io.heraldmq.store.Cursor;
import io.heraldmq.store.Placement;
import io.heraldmq.store.SentNumbers;
import io.heraldmq.store.Store;
import io.heraldmq.store.model.ModelEntry.Mark;
import io.heraldmq.store.simulation.SimulatedStore;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Random use of one run of a store, with every answer checked against a model. */
final class Workload {
  private static final int DURABLE_BACKLOGS = 3;
  private static final int PRODUCERS = 2;
  private static final int NUMBERS_EACH = 100;
  private static final int LATEST_DEADLINE = 1 << 30;

  /** All that must outlast a restart, as one batch left it. */
  record Saved(
      Map<Long, List<ModelEntry.Saved>> backlogs,
      List<Map.Entry<String, String>> catalog,
      BitSet sent) {
    static final Saved EMPTY = new Saved(Map.of(), List.of(), new BitSet());
  }

  /** A body outside any backlog. Unless the store is told that it is held, it must stay loaded. */
  private record Loose(Body body, long number, int contentBytes) {}

  private final SimulatedStore run;
  private final Store store;
  private final Random random;
  private final List<ModelBacklog> backlogs = new ArrayList<>();
  private final List<Loose> loose = new ArrayList<>();
  private final Map<String, String> catalog = new LinkedHashMap<>();
  private final BitSet sent = new BitSet();
  private final int lanes;
  private final int addShare;
  private int readsUnderWay;

  /** Fails unless the store holds what was saved. */
  Workload(SimulatedStore run, Saved saved, Random random) {
    this.run = run;
    this.random = random;
    store = run.store;
    lanes = 1 + random.nextInt(3);
    addShare = 10 + random.nextInt(40);
    for (long id = 1; id <= DURABLE_BACKLOGS; id++) {
      backlogs.add(ModelBacklog.recovered(run, id, saved.backlogs().getOrDefault(id, List.of())));
    }
    backlogs.add(new ModelBacklog(run, store.transientBacklog()));
    store.catalog().forEach((key, value) -> catalog.put(key, new String(value, UTF_8)));
    for (int bit = 0; bit < PRODUCERS * NUMBERS_EACH; bit++) {
      sent.set(bit, numbersFor(bit).contains(bit % NUMBERS_EACH));
    }
    assertEquals(saved.catalog(), save().catalog(), "catalog");
    assertEquals(saved.sent(), sent, "ledger");
  }

  Saved save() {
    Map<Long, List<ModelEntry.Saved>> saved = new TreeMap<>();
    backlogs.forEach(backlog -> saved.put(backlog.real.id(), backlog.save()));
    return new Saved(
        saved,
        catalog.entrySet().stream().map(row -> Map.entry(row.getKey(), row.getValue())).toList(),
        (BitSet) sent.clone());
  }

  /** One change that needs no other thread. */
  void act() {
    ModelBacklog backlog = pick(backlogs);
    int roll = random.nextInt(100 + addShare);
    if (roll < 35) {
      read(backlog);
    } else if (roll < 70) {
      settleSome(backlog);
    } else if (roll < 78) {
      hold(fresh());
    } else if (roll < 86) {
      release();
    } else if (roll < 92) {
      changeCatalog();
    } else if (roll < 97) {
      noteSent();
    } else if (roll < 99) {
      replaceReader(backlog);
    } else if (roll < 100) {
      dropRarely(backlog);
    } else {
      addSome(backlog);
    }
    backlog.checkCounts();
  }

  /** Runs the other threads as it goes. */
  void sweep() {
    if (random.nextBoolean()) {
      pick(backlogs).takeDue(random.nextInt(LATEST_DEADLINE));
    } else {
      pick(backlogs).takeEarliest();
    }
  }

  void onOrderlyStop() {
    backlogs.stream()
        .flatMap(backlog -> backlog.entries.stream())
        .filter(entry -> entry.taken == null)
        .forEach(entry -> entry.mark = Mark.NO);
  }

  void checkNobodyWaits() {
    assertEquals(0, readsUnderWay, "reads that never ended");
    backlogs.forEach(
        backlog -> backlog.readers.forEach(reader -> assertFalse(reader.loading, "never woken")));
  }

  /** Counts a shared body once for each holder, with room for its headers and index rows. */
  long liveBytes() {
    return loose.stream().mapToLong(body -> body.contentBytes() + 100).sum()
        + backlogs.stream()
            .flatMap(backlog -> backlog.entries.stream())
            .mapToLong(entry -> entry.contentBytes + 100)
            .sum();
  }

  void removeEverything() {
    loose.clear();
    run.held.clear();
    for (ModelBacklog backlog : backlogs) {
      var reader = new ModelReader(ModelReader.Kind.HIGHEST_FIRST, backlog.real, 0);
      while (run.find(reader.cursor)) {
        ModelEntry entry = reader.next(backlog.entries);
        ModelBacklog.check(reader.cursor, entry);
        entry.taken = reader.cursor.take();
        backlog.remove(entry);
      }
      List.copyOf(backlog.entries).forEach(backlog::remove);
      backlog.checkCounts();
    }
  }

  private void addSome(ModelBacklog backlog) {
    if (random.nextInt(1_500) == 0) {
      // More than fit in one page.
      for (int i = 0; i < 1_100; i++) {
        add(backlog, fresh(0, i % 7 != 0), 0);
      }
      return;
    }
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      share(fresh());
    }
  }

  private Loose fresh() {
    int bytes = random.nextInt(60) == 0 ? 20_000 : random.nextInt(1_500);
    return fresh(bytes, random.nextInt(4) > 0);
  }

  private Loose fresh(int contentBytes, boolean persistent) {
    long number = random.nextLong() >>> 1;
    return new Loose(new Body(message(number, contentBytes, persistent)), number, contentBytes);
  }

  private void share(Loose body) {
    do {
      add(pick(backlogs), body, random.nextInt(lanes) * 4);
    } while (random.nextInt(3) == 0);
  }

  private void add(ModelBacklog backlog, Loose body, int lane) {

    long deadline = random.nextInt(4) > 0 ? 0 : 1 + random.nextInt(LATEST_DEADLINE);
    boolean repeated =
        deadline > 0
            && backlog.entries.stream().anyMatch(e -> e.placement.deadlineMillis() == deadline);
    var placement =
        new Placement(lane, repeated ? 0 : deadline, random.nextBoolean() ? 0 : random.nextLong());
    backlog.add(body.body(), body.number(), body.contentBytes(), placement);
  }

  private void hold(Loose body) {
    if (loose.size() >= 12 || loose.contains(body)) {
      return;
    }
    loose.add(body);
    if (random.nextInt(4) > 0) {
      run.held.add(body.body());
      if (random.nextBoolean()) {
        store.unload(body.body());
      }
    }
    if (body.body().isPersistent() && random.nextBoolean()) {
      store.persist(body.body());
    }
  }

  private void release() {
    if (!loose.isEmpty()) {
      Loose body = pick(loose);
      if (random.nextInt(4) > 0) {
        share(body);
      }
      if (random.nextInt(3) > 0) {
        loose.remove(body);
        run.held.remove(body.body());
      }
    }
  }

  private void read(ModelBacklog backlog) {
    if (backlog.readers.size() < 3) {
      backlog.openReader(pick(List.of(ModelReader.Kind.values())));
    }
    ModelReader reader = pick(backlog.readers);
    for (int left = random.nextInt(12); left > 0 && !reader.loading; left--) {
      Cursor cursor = reader.cursor;
      ModelEntry expected = reader.next(backlog.entries);
      boolean unread = random.nextInt(8) == 0;
      Runnable wake = () -> reader.loading = false;
      Cursor.Step step = unread ? cursor.locate(wake) : cursor.find(wake);
      if (step == Cursor.Step.LOADING) {
        reader.loading = true;
      } else if (step == Cursor.Step.END) {
        assertNull(expected, "the cursor ended early");
        return;
      } else if (unread) {
        assertEquals(expected.placement.group(), cursor.group());
        skip(reader, expected);
      } else {
        ModelBacklog.check(cursor, expected);
        onFound(backlog, reader, expected);
      }
    }
  }

  private void onFound(ModelBacklog backlog, ModelReader reader, ModelEntry entry) {
    Loose again =
        random.nextInt(15) > 0
            ? null
            : new Loose(reader.cursor.body(), entry.number, entry.contentBytes);
    if (!reader.takes() || random.nextInt(5) == 0) {
      skip(reader, entry);
    } else {
      entry.taken = reader.cursor.take();
      assertEquals(entry.durable, entry.taken.isDurable());
      if (random.nextInt(4) > 0) {
        backlog.markDispatched(entry, random.nextBoolean() ? 1 : 1 + random.nextInt(20));
      }
    }
    if (again != null) {
      assertEquals(again.body().message().persistent(), again.body().isPersistent());
      if (random.nextBoolean()) {
        share(again);
      } else {
        hold(again);
      }
    }
  }

  private static void skip(ModelReader reader, ModelEntry entry) {
    reader.cursor.skip();
    reader.skipped.add(entry);
  }

  private void settleSome(ModelBacklog backlog) {
    List<ModelEntry> taken = backlog.entries.stream().filter(e -> e.taken != null).toList();
    for (ModelEntry entry : taken) {
      switch (random.nextInt(16)) {
        case 0, 1, 2, 3, 4 -> backlog.remove(entry);
        case 5 -> backlog.putBack(entry);
        case 6 -> {
          entry.taken.setFailures(++entry.failures);
          entry.mark = Mark.NO;
          backlog.putBack(entry);
        }
        case 7 -> readTaken(entry);
        case 8 -> {
          entry.taken.removeAndRead(message -> assertEquals(entry.number, numberOf(message)));
          backlog.remove(entry);
        }
        default -> {}
      }
    }
  }

  private void readTaken(ModelEntry entry) {
    readsUnderWay++;
    entry.taken.read(
        message -> {
          readsUnderWay--;
          assertTrue(message == null ? entry.removed : numberOf(message) == entry.number);
        });
  }

  private void replaceReader(ModelBacklog backlog) {
    if (!backlog.readers.isEmpty()) {
      ModelReader reader = pick(backlog.readers);
      if (random.nextBoolean()) {
        reader.cursor.rewind();
        reader.skipped.clear();
      } else {
        reader.cursor.close();
        backlog.readers.remove(reader);
      }
    }
  }

  private void dropRarely(ModelBacklog backlog) {
    if (random.nextBoolean()) {
      backlog.drop();
      backlog.entries.clear();
      backlogs.set(
          backlogs.indexOf(backlog),
          new ModelBacklog(
              run,
              backlog.real.isDurable()
                  ? store.backlog(backlog.real.id())
                  : store.transientBacklog()));
    }
  }

  private void changeCatalog() {
    String key = "key-" + random.nextInt(6);
    if (random.nextInt(3) == 0) {
      store.delete(key);
      catalog.remove(key);
    } else {
      String value = Long.toString(random.nextLong());
      store.put(key, value.getBytes(UTF_8));
      catalog.put(key, value);
    }
  }

  private void noteSent() {
    int bit = random.nextInt(PRODUCERS * NUMBERS_EACH);
    SentNumbers numbers = numbersFor(bit);
    if (random.nextBoolean()) {
      numbers.add(bit % NUMBERS_EACH);
      store.ledger().save(numbers);
    } else {
      var inTransaction = new SentNumbers(numbers.producer());
      inTransaction.add(bit % NUMBERS_EACH);
      store.ledger().retire(numbers.producer());
      store.ledger().merge(inTransaction, true);
    }
    sent.set(bit);
  }

  private SentNumbers numbersFor(int bit) {
    return store.ledger().of(new ProducerId("ID:test", 1, bit / NUMBERS_EACH));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

package io.heraldmq.store;

import static io.heraldmq.store.simulation.NumberedMessages.numberOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.log.ScannedSeries;
import io.heraldmq.store.log.StoreDamagedException;
import io.heraldmq.store.simulation.NumberedMessages;
import io.heraldmq.store.simulation.SimulatedDisk;
import io.heraldmq.store.simulation.SimulatedStore;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class SurveyTest extends StoreStories {
  private static final int FIRST_SEED = Integer.getInteger("seed", 0);
  private static final int SEEDS = Integer.getInteger("seeds", 300);

  /** The messages in a rebuilt store, and those handed over beside it. */
  private record Saved(List<Long> entries, List<Long> strays) {}

  @Test
  void whatACrashLeavesIsNoDamage() throws IOException {
    for (int round = 0; round < 40; round++) {
      disk.haltAfter(3 + 7L * round);
      send(100L * round + 1, 100L * round + 30);
      run.passCheckpoints(2);
      disk.losePower();

      try (var survey = new Survey(disk)) {
        assertThat(survey.damage()).as("round %d", round).isEmpty();
        assertThat(survey.refusal()).isNull();
        open();
        assertThat(survey.intactCounts().getOrDefault(1L, 0L)).isEqualTo(orders.size());
      }
      consume(number -> number % 10 != 0);
    }
  }

  @Test
  void aDamagedMessageIsPlacedByFileOffsetAndNeighbours() throws IOException {
    send(1, 5);
    run.stop();
    Spot spot = spotOf(3);
    disk.flipBit(spot.file(), spot.offset());

    try (var survey = new Survey(disk)) {
      Damage damage = survey.damage().get(0);
      assertThat(damage.file()).isEqualTo(spot.file());
      assertThat((long) spot.offset()).isBetween(damage.offset(), damage.offset() + 100);
      assertThat(survey.lost())
          .containsExactly(
              new LostEntries(
                  1, 0, 1, spot.file(), damage.offset(), false, "ID:test:1:1:2", "ID:test:1:1:4"));
      assertThat(save(survey)).isEqualTo(new Saved(List.of(1L, 2L, 4L, 5L), List.of()));
    }
  }

  @Test
  void aDamagedIndexPageIsMadeAgainFromTheJournal() throws IOException {
    send(1, 5);
    run.stop();
    disk.flipBit(last("index-"), 14);

    try (var survey = new Survey(disk)) {
      assertThat(survey.refusal()).contains(last("index-"));
      assertThat(survey.lost()).isEmpty();
      assertThat(save(survey)).isEqualTo(new Saved(numbers(1, 5), List.of()));
    }
  }

  @Test
  void aMessageThatAnotherBacklogAlsoHoldsIsNotLostWithItsPage() throws IOException {
    Body shared = body(0);
    orders.add(shared, Placement.PLAIN, 0);
    store.backlog(2).add(shared, Placement.PLAIN, 0);
    send(1, 30);
    consume(number -> number > 0);
    store.backlog(2).add(body(31), Placement.PLAIN, 0);
    run.passCheckpoints(3);
    run.stop();
    assertThat(spotOf(0).file()).endsWith(".sparse");
    spoilPageOf(orders);

    try (var survey = new Survey(disk)) {
      assertThat(survey.intactCounts()).containsEntry(2L, 2L);
      assertThat(save(survey)).isEqualTo(new Saved(List.of(), List.of(0L)));
    }
  }

  /** As when a prepared transaction commits. */
  @Test
  void aMessageThatWasPassedOnIsNotLostWithItsPage() throws IOException {
    Body passed = body(0);
    store.backlog(2).add(passed, Placement.PLAIN, 0);
    numbers(100, 112).forEach(number -> store.backlog(3).add(body(number), Placement.PLAIN, 0));
    send(1, 10);
    orders.add(passed, Placement.PLAIN, 0);
    store.drop(store.backlog(2));
    send(11, 40);
    consume(number -> number > 0);
    run.passCheckpoints(3);
    run.stop();
    assertThat(spotOf(0).file()).doesNotEndWith(".sparse");
    spoilPageOf(orders);

    try (var survey = new Survey(disk)) {
      assertThat(save(survey).strays()).contains(0L).allMatch(number -> number < 100);
    }
  }

  @Test
  void withBothCheckpointsBadAWholeJournalLosesNothing() throws IOException {
    send(1, 5);
    run.passCheckpoints(1);
    consume(number -> number == 2);
    run.stop();
    disk.names("checkpoint-").forEach(name -> disk.flipBit(name, 5));

    try (var survey = new Survey(disk)) {
      assertThat(survey.damage()).hasSize(2);
      assertThat(survey.isInDoubt()).isFalse();
      assertThat(save(survey)).isEqualTo(new Saved(List.of(1L, 3L, 4L, 5L), List.of()));
    }
  }

  /** As in a plain copy of a running store. Each file is whole, but they are of different times. */
  @Test
  void checkpointsOlderThanACompactionAreDamage() throws IOException {
    send(1, 1);
    run.passCheckpoints(2);
    SimulatedDisk mixed = copyOf(disk);
    send(2, 60);
    consume(number -> number % 5 != 1);
    run.passCheckpoints(4);
    for (String name : disk.names("journal-")) {
      byte[] bytes = disk.contents(name);
      mixed.writeWhole(name, file -> file.write(0, bytes, bytes.length));
    }

    try (var survey = new Survey(mixed)) {
      assertThat(survey.refusal()).contains("was compacted");
      assertThat(survey.damage()).extracting(Damage::problem).containsExactly(survey.refusal());
    }
  }

  /** Every message whose bytes are still there is saved, and each other is owned up to. */
  @Test
  void noDamageHidesALossOrCostsAWholeMessage() throws IOException {
    send(1, 100);
    run.passCheckpoints(1);
    consume(number -> number < 70 && number % 5 != 0);
    run.passCheckpoints(3);
    send(101, 140);
    consume(number -> number % 7 == 0);
    run.tick(0);
    run.settle();
    List<Long> live = browse();
    assertThat(disk.names("journal-")).anyMatch(name -> name.endsWith(".sparse"));
    disk.kill();

    for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      SimulatedDisk broken = copyOf(disk);
      String harm = "seed " + seed + ":" + harm(broken, new Random(seed), last("journal-"));
      long changes = broken.changeCount();
      try (var survey = new Survey(broken)) {
        check(survey, save(survey), live, wholeIn(broken, live), harm);
        assertThat(broken.changeCount()).as(harm).isEqualTo(changes);
        assertThat(opens(broken)).as(harm).isEqualTo(survey.refusal() == null);
      }
    }
  }

  private void spoilPageOf(Backlog backlog) throws IOException {
    long position = backlog.lane(0).pages.get(0).stored.position();
    try (var index = new ScannedSeries(StoreFiles.find(disk, store.id()).index())) {
      ScannedSeries.Spot spot = index.spotOf(position);
      disk.flipBit(spot.file(), (int) spot.offset() + 13);
    }
  }

  private static void check(
      Survey survey, Saved saved, List<Long> live, List<Long> whole, String harm) {
    Set<Long> all = new TreeSet<>(saved.entries());
    all.addAll(saved.strays());
    assertThat(all).as(harm).containsAll(whole);
    assertThat(all).as(harm).hasSize(saved.entries().size() + saved.strays().size());
    assertThat(saved.entries()).as(harm).isSorted();
    if (survey.refusal() != null || !saved.entries().equals(live)) {
      assertThat(survey.damage()).as(harm).isNotEmpty();
    }
    if (!survey.isInDoubt()) {
      assertThat(saved.entries()).as(harm).isSubsetOf(live);
      assertThat(survey.lost().stream().mapToLong(LostEntries::count).sum())
          .as(harm)
          .isEqualTo(live.size() - saved.entries().size());
    }
  }

  /** It spares the newest journal file's end, whose loss cannot be told from a crash. */
  private static String harm(SimulatedDisk disk, Random random, String newest) throws IOException {
    var done = new StringBuilder();
    if (random.nextInt(8) == 0) {
      disk.names("checkpoint-").forEach(name -> disk.flipBit(name, 30));
      done.append(" both checkpoints");
    }
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      List<String> names = disk.names(random.nextInt(4) == 0 ? "index-" : "");
      String name = names.isEmpty() ? newest : names.get(random.nextInt(names.size()));
      int size = disk.contents(name).length;
      int at = random.nextInt(random.nextBoolean() ? size : Math.min(size, 48));
      // A checkpoint keeps its ID here, since finding that takes seconds.
      boolean spared = name.equals(newest) || name.startsWith("checkpoint-");
      int kind = spared ? 0 : random.nextInt(5);
      at = name.equals(newest) ? at % 2_000 : spared ? size - 1 : Math.max(1, at);
      done.append(" %s, kind %d at %d".formatted(name, kind, at));
      try (DiskFile file = disk.write(name)) {
        switch (kind) {
          case 2 -> file.truncate(at);
          case 3 -> disk.delete(name);
          case 4 -> file.write(at, new byte[512], Math.min(512, size - at));
          default -> disk.flipBit(name, Math.min(at, size - 1));
        }
      }
    }
    return done.toString();
  }

  /** Those whose record is as it was, with all its header. */
  private List<Long> wholeIn(SimulatedDisk broken, List<Long> live) {
    List<Long> whole = new ArrayList<>();
    for (String name : broken.names("journal-")) {
      String before = latin(disk.contents(name));
      String after = latin(broken.contents(name));
      for (long number : live) {
        int at = before.indexOf(latin(NumberedMessages.content(number, 16)));
        int from = Math.max(0, at - 100);
        if (at >= 0 && after.regionMatches(from, before, from, at - from + CONTENT_BYTES)) {
          whole.add(number);
        }
      }
    }
    return whole;
  }

  private static Saved save(Survey survey) throws IOException {
    var target = new SimulatedDisk(2);
    survey.rebuildIn(target);
    target.losePower();
    try (var again = new Survey(target)) {
      assertThat(again.damage()).isEmpty();
    }
    var saved = new Saved(new ArrayList<>(), new ArrayList<>());
    survey.forEachStray(Set.of(), Set.of(), message -> saved.strays().add(numberOf(message)));
    var run = new SimulatedStore(target, StoreLimits.NONE, 1);
    run.passCheckpoints(3);
    Cursor cursor = run.store.backlog(1).browsingCursor();
    while (run.find(cursor)) {
      saved.entries().add(numberOf(cursor.message()));
      cursor.skip();
    }
    assertThat(run.failures).isEmpty();
    return saved;
  }

  private static boolean opens(SimulatedDisk disk) throws IOException {
    try {
      return new SimulatedStore(disk, StoreLimits.NONE, 1).stop();
    } catch (StoreDamagedException refused) {
      assertThat(refused).hasMessageContaining("herald store salvage");
      return false;
    }
  }

  private static String latin(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}

package io.heraldmq.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.RecordFormat;
import io.heraldmq.store.log.SealedRecords;
import io.heraldmq.store.log.Segments;
import io.heraldmq.store.log.StoreDamagedException;
import io.heraldmq.store.simulation.SimulatedDisk;
import io.heraldmq.store.simulation.SimulatedStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Records whose checksums are right, and whose content is not. */
class NonsenseTest extends StoreStories {
  private static final int FIRST_SEED = Integer.getInteger("seed", 0);
  private static final int SEEDS = Integer.getInteger("seeds", 300);

  private record Saved(List<Long> entries, List<Long> strays) {}

  @Test
  void aMessageIsLostAndItsNeighboursAreNot() throws IOException {
    send(1, 3);
    run.stop();
    change(files(disk).journal(), false, 1, NonsenseTest::endlessNumber);

    assertSaved(List.of(1L, 3L), List.of());
  }

  @Test
  void theMessageOfABatchBecomesAStray() throws IOException {
    send(1, 3);
    // After the two numbers of the batch comes its first operation.
    change(files(disk).journal(), true, 1, batch -> batch[2] = 99);

    assertSaved(List.of(1L, 3L), List.of(2L));
    assertThatThrownBy(this::open).isInstanceOf(StoreDamagedException.class);
  }

  @Test
  void aBatchThatDoesNotFitLeavesNoneOfItsChanges() throws IOException {
    send(1, 1);
    first().take().remove();
    send(2, 3);
    // The removal takes four bytes. The enqueue after it gets the backlog ID that none has.
    change(files(disk).journal(), true, 1, batch -> batch[7] = 0);

    assertSaved(List.of(1L, 3L), List.of(2L));
  }

  @Test
  void anIndexPageIsMadeAgain() throws IOException {
    send(1, 3);
    run.stop();
    change(files(disk).index(), true, 0, NonsenseTest::endlessNumber);

    assertSaved(numbers(1, 3), List.of());
  }

  @Test
  void aCheckpointGivesWayToTheOneBefore() throws IOException {
    send(1, 3);
    run.stop();
    changeCheckpoint(disk, bytes -> bytes[bytes.length - 1] = -1);

    assertSaved(numbers(1, 3), List.of());
    assertThatThrownBy(this::open).isInstanceOf(StoreDamagedException.class);
  }

  @Test
  void whateverARecordHoldsTheSavedStoreIsSound() throws IOException {
    store.put("key", new byte[] {1});
    send(1, 40);
    consume(number -> number < 30 && number % 5 != 0);
    run.passCheckpoints(3);
    send(41, 50);
    consume(number -> number % 7 == 0);
    disk.kill();

    for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      SimulatedDisk broken = copyOf(disk);
      harm(broken, new Random(seed));
      try (var survey = new Survey(broken)) {
        save(survey);
      } catch (IOException | RuntimeException | AssertionError e) {
        throw new AssertionError("Seed " + seed, e);
      }
    }
  }

  private void harm(SimulatedDisk broken, Random random) throws IOException {
    Consumer<byte[]> scribble =
        bytes -> {
          for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int value = random.nextInt(random.nextBoolean() ? 12 : 256);
            bytes[random.nextInt(Math.min(bytes.length, 120))] = (byte) value;
          }
        };
    int kind = random.nextInt(5);
    if (kind == 0) {
      changeCheckpoint(broken, scribble);
    } else {
      Segments series = kind == 1 ? files(broken).index() : files(broken).journal();
      List<Extent> records = SealedRecords.in(series, kind != 2);
      SealedRecords.change(series, records.get(random.nextInt(records.size())), scribble);
    }
  }

  private void assertSaved(List<Long> entries, List<Long> strays) throws IOException {
    try (var survey = new Survey(disk)) {
      assertThat(survey.damage()).singleElement().asString().contains("the right checksum");
      assertThat(survey.refusal()).contains("the right checksum");
      assertThat(save(survey)).isEqualTo(new Saved(entries, strays));
    }
  }

  private static void endlessNumber(byte[] bytes) {
    Arrays.fill(bytes, (byte) -1);
  }

  private StoreFiles files(SimulatedDisk of) throws IOException {
    return StoreFiles.find(of, store.id());
  }

  private static void change(Segments series, boolean state, int index, Consumer<byte[]> change)
      throws IOException {
    SealedRecords.change(series, SealedRecords.in(series, state).get(index), change);
  }

  /** The change gets what follows the newest one's header. */
  private void changeCheckpoint(SimulatedDisk of, Consumer<byte[]> change) throws IOException {
    byte[] bytes = of.contents(last("checkpoint-"));
    byte[] content = Arrays.copyOfRange(bytes, 12, bytes.length);
    change.accept(content);
    ByteBuffer.wrap(bytes)
        .put(12, content)
        .putInt(4, RecordFormat.checksum(bytes, 8, bytes.length - 8));
    of.writeWhole(last("checkpoint-"), file -> file.write(0, bytes, bytes.length));
  }

  private static Saved save(Survey survey) throws IOException {
    var target = new SimulatedDisk(2);
    survey.rebuildIn(target);
    try (var again = new Survey(target)) {
      assertThat(again.damage()).isEmpty();
    }
    var saved = new Saved(new ArrayList<>(), new ArrayList<>());
    survey.forEachStray(Set.of(), Set.of(), stray -> saved.strays().add(stray.id().sequence()));
    var run = new SimulatedStore(target, StoreLimits.NONE, 1);
    Cursor cursor = run.store.backlog(1).browsingCursor();
    while (run.find(cursor)) {
      saved.entries().add(cursor.message().id().sequence());
      cursor.skip();
    }
    assertThat(run.failures).isEmpty();
    return saved;
  }
}

package io.heraldmq.store;

import static io.heraldmq.store.simulation.NumberedMessages.content;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.log.RecordFormat;
import io.heraldmq.store.log.StoreDamagedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class DamageTest extends StoreStories {
  @Test
  void aTornTailIsDroppedAndKeptAside() throws IOException {
    send(1, 2);
    int confirmedBytes = disk.contents(last("journal-")).length;
    orders.add(body(3), Placement.PLAIN, 0);
    store.writeSoon();
    run.settle();
    cut(last("journal-"), confirmedBytes + 500);
    byte[] before = disk.contents(last("journal-"));

    open();

    assertThat(browse()).containsExactly(1L, 2L);
    assertThat(disk.contents(last("torn-")))
        .isEqualTo(Arrays.copyOfRange(before, confirmedBytes, before.length));
    send(4, 4);
    losePowerAndOpen();
    assertThat(browse()).containsExactly(1L, 2L, 4L);
  }

  @Test
  void aDamagedBodyIsSetAsideAndTheRestDelivered() throws IOException {
    send(1, 3);
    Spot spot = spotOf(2);
    disk.flipBit(spot.file(), spot.offset());

    losePowerAndOpen();

    assertThat(browse()).containsExactly(1L, 3L);
    assertThat(disk.contents(last("damaged-")))
        .endsWith(Arrays.copyOfRange(content(2, CONTENT_BYTES), 1, CONTENT_BYTES));
    run.commit();
    losePowerAndOpen();
    assertThat(orders.size()).isEqualTo(2);
  }

  @Test
  void aTickAfterTheLastCommitDamageToItIsNotTakenForATornTail() throws IOException {
    orders.add(body(1), Placement.PLAIN, 0);
    send(2, 2);
    run.tick(25);
    run.settle();
    Spot spot = spotOf(1);
    disk.flipBit(spot.file(), spot.offset());

    open();

    assertThat(browse()).containsExactly(2L);
  }

  @Test
  void aDamagedStateRecordStopsTheOpen() throws IOException {
    send(1, 3);
    Spot spot = spotOf(2);
    int stateRecord = spot.offset() + CONTENT_BYTES;
    disk.flipBit(spot.file(), stateRecord + RecordFormat.HEADER_BYTES);

    assertOpenStops("/data/" + spot.file() + " at offset " + stateRecord + " is damaged");
  }

  @Test
  void damageBeforeTheLastSegmentIsNeverTakenForATornTail() throws IOException {
    send(1, 1);
    Spot spot = spotOf(1);
    open();
    send(2, 2);
    cut(last("journal-"), 100);
    disk.flipBit(spot.file(), spot.offset() + CONTENT_BYTES);

    assertOpenStops(spot.file() + " at offset " + (spot.offset() + CONTENT_BYTES));
  }

  @Test
  void aDamagedIndexPageStopsTheOpen() throws IOException {
    send(1, 3);
    run.stop();
    disk.flipBit(last("index-"), 14);

    assertOpenStops(last("index-") + " at offset 0 is damaged");
  }

  @Test
  void aSegmentMissingAfterTheCheckpointStopsTheOpen() throws IOException {
    // One batch, so that the missing file has no state record.
    numbers(1, 45).forEach(number -> orders.add(body(number), Placement.PLAIN, 0));
    run.commit();
    String second = disk.names("journal-").get(1);
    disk.delete(second);

    assertOpenStops(second + " is missing");
  }

  @Test
  void aSegmentMissingBehindACompactedOneStopsTheOpen() throws IOException {
    send(1, 60);
    consume(number -> number > 1 && number < 20);
    run.passCheckpoints(3);
    assertThat(disk.names("journal-").get(0)).endsWith(".sparse");
    String second = disk.names("journal-").get(1);
    disk.delete(second);

    assertOpenStops(second, "is missing");
  }

  @Test
  void aSegmentMissingForAHeldBodyStopsTheOpen() throws IOException {
    Body held = body(0);
    run.held.add(held);
    store.unload(held);
    send(1, 20);
    consume(number -> true);
    run.passCheckpoints(1);
    orders.add(held, Placement.PLAIN, 0);
    run.commit();
    String file = spotOf(0).file();
    disk.delete(file);

    assertOpenStops(file + " is missing");
  }

  @Test
  void aSegmentCutShortStopsTheOpen() throws IOException {
    send(1, 3);
    run.stop();
    cut(last("journal-"), 1_500);

    assertOpenStops(last("journal-") + " at offset 1500 is cut short");
  }

  @Test
  void aCompactedSegmentWithADamagedTableStopsTheOpen() throws IOException {
    send(1, 30);
    consume(number -> number > 1);
    run.passCheckpoints(3);
    String sparse = spotOf(1).file();
    disk.flipBit(sparse, 10);

    assertOpenStops(sparse + " has a damaged table at offset 0");
  }

  @Test
  void aDamagedNewestCheckpointLosesNothing() throws IOException {
    send(1, 40);
    run.passCheckpoints(1);
    send(41, 80);
    consume(number -> number <= 70);
    run.passCheckpoints(1);
    disk.flipBit(last("checkpoint-"), 20);

    losePowerAndOpen();

    assertThat(browse()).isEqualTo(numbers(71, 80));
  }

  @Test
  void twoDamagedCheckpointsStopTheOpen() throws IOException {
    send(1, 1);
    run.stop();
    disk.names("checkpoint-").forEach(name -> disk.flipBit(name, 20));

    assertOpenStops(last("checkpoint-"), "offset 0");
  }

  @Test
  void aJournalWithoutACheckpointIsNotTakenForANewStore() throws IOException {
    send(1, 1);
    disk.delete(last("checkpoint-"));

    assertOpenStops("checkpoint-* is missing");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    run.stop();
    byte[] bytes = disk.contents(last("checkpoint-"));
    ByteBuffer.wrap(bytes)
        .putInt(8, 2)
        .putInt(4, RecordFormat.checksum(bytes, 8, bytes.length - 8));
    disk.writeWhole(last("checkpoint-"), file -> file.write(0, bytes, bytes.length));
    long changes = disk.changeCount();

    assertThatThrownBy(this::open).hasMessageContainingAll("is in format 2", "reads format 1");
    assertThat(disk.changeCount()).isEqualTo(changes);
  }

  private void assertOpenStops(String... words) throws IOException {
    disk.write("left.draft").close();
    disk.kill();
    long changes = disk.changeCount();

    assertThatThrownBy(this::open)
        .isInstanceOf(StoreDamagedException.class)
        .hasMessageContainingAll(words);
    assertThat(disk.changeCount()).as("changes to the folder").isEqualTo(changes);
    assertThat(disk.openFiles()).isZero();
  }

  private void cut(String name, int size) throws IOException {
    try (DiskFile file = disk.write(name)) {
      file.truncate(size);
    }
  }
}

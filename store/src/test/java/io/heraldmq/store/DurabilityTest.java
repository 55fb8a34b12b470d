package io.heraldmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.message.ProducerId;
import io.heraldmq.store.disk.LocalDisk;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.simulation.SimulatedStore;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurabilityTest extends StoreStories {
  @Test
  void aFailedSyncConfirmsNothingAndIsNotRetried() {
    send(1, 1);
    disk.failNextSync();
    send(2, 2);
    long batch = store.latestBatch();
    long changes = disk.changeCount();

    send(3, 3);
    run.passCheckpoints(2);

    assertThat(store.isCommitted(batch)).isFalse();
    assertThat(run.failures).hasSize(1);
    assertThat(disk.changeCount()).isEqualTo(changes);
  }

  @Test
  void whatIsRecoveredAfterAFailedSyncSurvivesAPowerLoss() throws IOException {
    send(1, 1);
    disk.failNextSync();
    send(2, 2);
    disk.kill();
    open();
    assertThat(browse()).containsExactly(1L, 2L);

    losePowerAndOpen();

    assertThat(browse()).containsExactly(1L, 2L);
  }

  @Test
  void aBodyHeldAtTheLastCheckpointAndEnqueuedAfterItIsKeptByTheNextRun() throws IOException {
    Body held = body(0);
    run.held.add(held);
    store.unload(held);
    send(1, 40);
    consume(number -> true);
    run.passCheckpoints(1);
    orders.add(held, Placement.PLAIN, 0);
    run.commit();

    losePowerAndOpen();
    run.passCheckpoints(3);

    assertThat(browse()).containsExactly(0L);
  }

  @Test
  void aBodyAddedAgainAfterItsSpaceWasReclaimedIsWrittenAgain() throws IOException {
    Body remembered = body(0);
    orders.add(remembered, Placement.PLAIN, 0);
    send(1, 40);
    consume(number -> true);
    run.passCheckpoints(3);

    orders.add(remembered, Placement.PLAIN, 0);
    run.commit();
    losePowerAndOpen();

    assertThat(browse()).containsExactly(0L);
  }

  @Test
  void referencesToABodyAndAnEntryOutlastARestart() throws IOException {
    send(1, 2);
    var references = new ByteWriter();
    first().take().writeReference(references);
    Body prepared = body(3);
    store.backlog(2).add(prepared, Placement.PLAIN, 0);
    prepared.writeReference(references);
    run.passCheckpoints(3);
    losePowerAndOpen();

    var in = new ByteReader(references.toBytes());
    orders.take(in.smallNumber(), in.number()).remove();
    orders.add(Body.readReference(in), Placement.PLAIN, 0);
    store.drop(store.backlog(2));
    run.passCheckpoints(3);
    losePowerAndOpen();

    assertThat(browse()).containsExactly(2L, 3L);
  }

  @Test
  void crashesFlagWhatWasDispatchedButDoNotAddUp() throws IOException {
    send(1, 1);
    for (int crashes = 1; crashes <= 3; crashes++) {
      first().take().markDispatched(1);
      run.commit();
      losePowerAndOpen();
      assertThat(first().failures()).isEqualTo(1);
    }
  }

  @Test
  void aDroppedBacklogStaysEmpty() throws IOException {
    send(1, 1);
    store.drop(orders);
    send(2, 2);

    losePowerAndOpen();

    assertThat(orders.size()).isZero();
  }

  @Test
  void theLatestBatchCoversAChangeToTheLedgerAlone() throws IOException {
    var producer = new ProducerId("ID:shop", 1, 1);
    SentNumbers sent = store.ledger().of(producer);
    sent.add(7);
    store.ledger().save(sent);
    run.commit();

    losePowerAndOpen();

    assertThat(store.ledger().of(producer).contains(7)).isTrue();
  }

  @Test
  void realFilesKeepTheirMessagesThroughCompactionAndRestarts(@TempDir Path folder)
      throws IOException {
    openReal(folder);
    send(1, 50);
    consume(number -> number % 10 != 0);
    run.passCheckpoints(3);
    send(51, 51);
    store.closeFiles();

    openReal(folder);

    assertThat(browse()).containsExactly(10L, 20L, 30L, 40L, 50L, 51L);
    assertThat(folder).isDirectoryContaining("glob:**.sparse");
    assertThat(run.stop()).isTrue();
  }

  private void openReal(Path folder) throws IOException {
    run = new SimulatedStore(LocalDisk.durable(folder), store.limits(), 1);
    store = run.store;
    orders = store.backlog(1);
  }
}

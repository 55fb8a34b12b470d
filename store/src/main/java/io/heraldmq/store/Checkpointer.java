package io.heraldmq.store;

import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.Journal;
import io.heraldmq.store.log.Worker;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to take a checkpoint and sees it through: store the changed pages, wait for index
 * and journal to be synced, write the file, reclaim space. Owner thread only.
 */
final class Checkpointer {
  private static final long PERIOD_MILLIS = 3_000;
  private static final long PERIOD_WHEN_FULL_MILLIS = 100;

  // A checkpoint's syncs and deletions hold up commits, and a trickle leaves little to give back.
  private static final long PERIOD_IN_A_TRICKLE_MILLIS = 15_000;
  private static final long QUIET_MILLIS = 1_000;
  private static final int MOST_SEGMENTS_TO_REPLAY = 4;

  // Space is freed by the older of two checkpoints, so a change takes two to have its effect.
  private static final int PASSES_AFTER_A_CHANGE = 2;

  /** The work that is done away from the owner thread. Returns whether it has more to reclaim. */
  interface Writer {
    boolean write(Snapshot snapshot, Tables tables) throws IOException;
  }

  private final Journal journal;
  private final ColdWriter cold;
  private final Locators locators;
  private final PageCache cache;
  private final StoreState state;
  private final Worker worker;
  private final Writer writer;
  private final long segmentBytes;
  private final StoreListener listener;
  private long journalEnd;
  private long spillEnd;
  private long lastMillis;
  private long changeCount;
  private long changedMillis;
  private int passesOwed = PASSES_AFTER_A_CHANGE;
  private boolean running;
  private boolean closing;
  private @Nullable Runnable afterRunning;

  Checkpointer(
      Journal journal,
      ColdWriter cold,
      Locators locators,
      PageCache cache,
      StoreState state,
      Worker worker,
      Writer writer,
      long segmentBytes,
      StoreListener listener) {
    this.journal = journal;
    this.cold = cold;
    this.locators = locators;
    this.cache = cache;
    this.state = state;
    this.worker = worker;
    this.writer = writer;
    this.segmentBytes = segmentBytes;
    this.listener = listener;
    journalEnd = journal.position();
    spillEnd = cold.spillEnd();
  }

  void onTick(long nowMillis, boolean full) {
    if (changeCount != journal.changeCount()) {
      changeCount = journal.changeCount();
      changedMillis = nowMillis;
    }
    boolean trickle =
        Math.abs(nowMillis - changedMillis) < QUIET_MILLIS
            && bytesToReplay() < segmentBytes
            && cold.spillEnd() == spillEnd;
    long period =
        full ? PERIOD_WHEN_FULL_MILLIS : trickle ? PERIOD_IN_A_TRICKLE_MILLIS : PERIOD_MILLIS;
    if (!running && !closing && Math.abs(nowMillis - lastMillis) >= period) {
      lastMillis = nowMillis;
      noteChanges();
      if (passesOwed > 0) {
        take(() -> {});
      }
    }
  }

  /** Bounds what a restart has to replay. */
  void onFlush() {
    if (!running && !closing && bytesToReplay() >= MOST_SEGMENTS_TO_REPLAY * segmentBytes) {
      noteChanges();
      take(() -> {});
    }
  }

  void takeLast(Runnable done) {
    closing = true;
    if (running) {
      afterRunning = () -> takeLast(done);
    } else {
      state.unmarkWaiting();
      take(done);
    }
  }

  private long bytesToReplay() {
    return journal.position() - journalEnd;
  }

  private void noteChanges() {
    if (cold.spillEnd() == spillEnd) {
      // Producers may be waiting for its space, and then nothing would come to end it.
      cold.endSpillSegment();
    }
    boolean garbage = cache.takeGarbageFlag();
    if (garbage
        || journal.hasOpenWork()
        || journal.position() != journalEnd
        || cold.spillEnd() != spillEnd) {
      passesOwed = PASSES_AFTER_A_CHANGE;
    }
  }

  /**
   * Takes the checkpoint that another store took after this batch. Nowhere else does a replica know
   * which messages later batches may still refer to.
   */
  void follow(long batch, List<Extent> held) {
    running = true;
    passesOwed = 0;
    cache.storeDirtyPages();
    write(
        batch,
        held,
        () -> {
          if (passesOwed > 0) {
            follow(batch, held);
          }
        });
  }

  private void take(Runnable done) {
    running = true;
    passesOwed--;
    cache.storeDirtyPages();
    state.writeLaneEnds();
    List<Extent> held = locators.onCheckpoint(listener.heldBodies().toList());
    long batch = journal.openBatch();
    journal.hurry(batch);
    journal.seal(held.stream().filter(body -> body.position() > 0).toList());
    if (!held.isEmpty()) {
      // A rollback writes nothing, so only a later look shows that these have died.
      passesOwed = PASSES_AFTER_A_CHANGE;
    }
    write(batch, held, done);
  }

  private void write(long batch, List<Extent> held, Runnable done) {
    journalEnd = journal.position();
    spillEnd = cold.spillEnd();
    var ends = new Snapshot.Ends(batch, journalEnd, cold.indexEnd(), spillEnd);
    var snapshot = new Snapshot(ends, state.summaries(), held);
    Tables tables = state.tables();
    Runnable write =
        () -> worker.submit(() -> writer.write(snapshot, tables), more -> finish(more, done));
    cold.sync(() -> journal.whenCommitted(batch, write));
  }

  private void finish(boolean moreToReclaim, Runnable done) {
    running = false;
    if (moreToReclaim) {
      passesOwed = Math.max(passesOwed, 1);
      lastMillis = 0;
    }
    listener.onProgress();
    done.run();
    Runnable next = afterRunning;
    afterRunning = null;
    if (next != null) {
      next.run();
    }
  }
}

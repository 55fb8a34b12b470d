package io.heraldmq.store.log;

import io.heraldmq.message.Message;
import io.heraldmq.store.format.ByteWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers messages and changes of state into numbered batches. There is no timer: the next batch is
 * whatever arrived while the last was being synced. Owner thread only.
 */
public final class Journal {
  // Work that nobody waits for is written, unsynced, once this much has gathered.
  private static final int LAZY_BYTES = 256 << 10;

  private record Waiter(long batch, Runnable action) {}

  private final Appender appender;
  private final Log log;
  private final Runnable onProgress;
  private final List<Waiter> waiters = new ArrayList<>();
  private final ByteWriter marks = new ByteWriter();
  private ByteWriter state = new ByteWriter();
  private long openBatch;
  private long committedBatch;
  private long wantedBatch;

  /** The last sealed batch that was not empty. */
  private long workBatch;

  /** The last batch that a later one calls committed. */
  private long provenBatch;

  private long changeCount;
  private boolean writeWanted;
  private boolean held;
  private int batchesInLog;
  private final ArrayDeque<Runnable> sealed = new ArrayDeque<>();

  public Journal(Appender appender, Log log, Runnable onProgress) {
    this.appender = appender;
    this.log = log;
    this.onProgress = onProgress;
  }

  /** Sets where recovery, or a replica's last batch, left off. Nothing may have been appended. */
  public void continueAfter(long batch, long position) {
    committedBatch = batch;
    workBatch = batch;
    openBatch = batch + 1;
    appender.startAt(position);
  }

  public Extent append(Message message) {
    return appender.append(message);
  }

  /** The open batch's state record, to add an operation to. */
  public ByteWriter state() {
    changeCount++;
    return state;
  }

  public long changeCount() {
    return changeCount;
  }

  /** Whether the journal's files have the record at this position. */
  public boolean isWritten(long position) {
    return position < appender.position() - appender.unwrittenBytes();
  }

  public long openBatch() {
    return openBatch;
  }

  /** The batch that covers everything so far. */
  public long latestBatch() {
    return hasOpenWork() ? openBatch : workBatch;
  }

  public boolean isCommitted(long batch) {
    return batch <= committedBatch;
  }

  /** Asks for the batch to be committed at the next flush, and not at leisure. */
  public void hurry(long batch) {
    wantedBatch = Math.max(wantedBatch, batch);
  }

  /**
   * Asks for the open batch to be written at the next flush. That survives a kill, with no sync.
   */
  public void writeSoon() {
    writeWanted = true;
  }

  /**
   * Has an empty batch follow the last work, once that is committed. Until one does, recovery would
   * take damage to that work for a torn tail.
   */
  public void proveLastWork() {
    writeWanted |= provenBatch < workBatch && isCommitted(workBatch);
  }

  public void whenCommitted(long batch, Runnable action) {
    if (isCommitted(batch)) {
      action.run();
    } else {
      hurry(batch);
      waiters.add(new Waiter(batch, action));
    }
  }

  public long position() {
    return appender.position();
  }

  public long unwrittenBytes() {
    return appender.unwrittenBytes() + state.size();
  }

  public void setHeld(boolean held) {
    this.held = held;
  }

  /** Whether {@link #seal} should be called now. */
  public boolean isDue() {
    return batchesInLog == 0
        && ((!held && (wantedBatch > committedBatch || writeWanted))
            || appender.gatheredBytes() + state.size() >= LAZY_BYTES);
  }

  /** Ends the open batch. Call it only where the state is consistent. */
  public void seal() {
    seal(null);
  }

  /** As {@link #seal()}, for a batch that a checkpoint follows. See {@link Batch}. */
  public void seal(@Nullable List<Extent> checkpoint) {
    workBatch = latestBatch();
    provenBatch = committedBatch;
    marks.clear();
    Extent record = appender.append(marks.number(openBatch).number(provenBatch), state);
    if (state.capacity() > LAZY_BYTES) {
      state = new ByteWriter();
    }
    state.clear();
    writeWanted = false;
    long batch = openBatch++;
    boolean commit = wantedBatch > committedBatch;
    List<Chunk> chunks = appender.take();
    var whole = new Batch(batch, chunks, record.size(), checkpoint);
    Runnable write = () -> log.append(whole, commit, () -> onAppended(chunks, batch, commit));
    if (batchesInLog++ == 0) {
      write.run();
    } else {
      sealed.add(write);
    }
  }

  public boolean hasOpenWork() {
    return state.size() > 0 || appender.gatheredBytes() > 0;
  }

  private void onAppended(List<Chunk> chunks, long batch, boolean committed) {
    appender.onWritten(chunks);
    if (committed) {
      committedBatch = batch;
    }
    if (--batchesInLog > 0) {
      sealed.remove().run();
    }
    if (!waiters.isEmpty()) {
      List<Waiter> due = waiters.stream().filter(waiter -> isCommitted(waiter.batch())).toList();
      waiters.removeIf(waiter -> isCommitted(waiter.batch()));
      due.forEach(waiter -> waiter.action().run());
    }
    onProgress.run();
  }
}

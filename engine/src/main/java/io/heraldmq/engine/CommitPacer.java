package io.heraldmq.engine;

import java.util.function.LongSupplier;

/**
 * Keeps clients that wait for each reply in one batch when commits are slow. Left alone, they fall
 * into two halves that take turns, and each waits for two commits. So after a commit it gives those
 * just answered a moment to come back, for as long as that pays.
 */
final class CommitPacer {
  private static final long SLOW_MILLIS = 2;
  private static final long LONGEST_HOLD_MILLIS = 5;
  private static final int MOST_COMMITS_SKIPPED = 256;

  /** The part of the engine that it watches and steers. */
  interface Commits {
    long openBatch();

    boolean isCommitted(long batch);

    void setHeld(boolean held);
  }

  private final Commits commits;
  private final LongSupplier steadyMillis;
  private final Host.Alarm alarm;

  private long openBatch;
  private int openReplies;
  private long sealedBatch;
  private int sealedReplies;
  private long sealedMillis;

  /** How many replies the open batch is held for; 0 if it is not held. */
  private int expected;

  private int commitsToSkip;
  private int lastSkipped;

  CommitPacer(Commits commits, LongSupplier steadyMillis, Host.Alarm alarm) {
    this.commits = commits;
    this.steadyMillis = steadyMillis;
    this.alarm = alarm;
  }

  void onReplyWaitsFor(long batch) {
    noteSealed();
    if (batch == openBatch) {
      openReplies++;
      if (openReplies == expected) {
        release();
      }
    }
  }

  /** Call it after each flush of the store. */
  void noteSealed() {
    if (commits.openBatch() != openBatch) {
      sealedBatch = openBatch;
      sealedReplies = openReplies;
      sealedMillis = openReplies > 0 ? steadyMillis.getAsLong() : 0;
      openBatch = commits.openBatch();
      openReplies = 0;
      if (expected > 0) {
        release();
      }
    }
  }

  void onProgress() {
    if (sealedReplies == 0 || !commits.isCommitted(sealedBatch)) {
      return;
    }
    int all = sealedReplies + openReplies;
    sealedReplies = 0;
    long tookMillis = all > 1 ? steadyMillis.getAsLong() - sealedMillis : 0;
    if (tookMillis < SLOW_MILLIS) {
      return;
    }
    if (commitsToSkip > 0) {
      commitsToSkip--;
      return;
    }
    expected = all;
    commits.setHeld(true);
    long held = openBatch;
    alarm.after(
        Math.min(LONGEST_HOLD_MILLIS, tookMillis / 2),
        () -> {
          if (expected > 0 && openBatch == held) {
            release();
          }
        });
  }

  private void release() {
    // Half as long again for a batch is a gain only if it has three quarters of all the replies.
    boolean paid = 4L * openReplies > 3L * expected;
    lastSkipped = paid ? 0 : Math.min(MOST_COMMITS_SKIPPED, 2 * lastSkipped + 1);
    commitsToSkip = lastSkipped;
    expected = 0;
    commits.setHeld(false);
  }
}

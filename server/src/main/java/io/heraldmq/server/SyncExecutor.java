package io.heraldmq.server;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * Runs the journal's small commits, which come one at a time. While they are quicker than waking
 * another thread and being woken in turn, the caller runs them itself. One slow write ends that.
 */
final class SyncExecutor implements Executor {
  private static final long QUICK_NANOS = 250_000;

  // A write this slow has held up every connection, so the disk must prove itself for longer.
  private static final long STALL_NANOS = 10_000_000;
  private static final int QUICK_RUNS_AFTER_SLOW = 2;
  private static final int QUICK_RUNS_AFTER_STALL = 500;

  private final Executor thread;
  private final LongSupplier nanoClock;
  private final AtomicInteger quickRunsOwed = new AtomicInteger(QUICK_RUNS_AFTER_SLOW);

  SyncExecutor(Executor thread, LongSupplier nanoClock) {
    this.thread = thread;
    this.nanoClock = nanoClock;
  }

  @Override
  public void execute(Runnable write) {
    if (quickRunsOwed.get() == 0) {
      time(write, true);
    } else {
      thread.execute(() -> time(write, false));
    }
  }

  private void time(Runnable write, boolean inCaller) {
    long start = nanoClock.getAsLong();
    write.run();
    long nanos = nanoClock.getAsLong() - start;
    int penalty = inCaller && nanos > STALL_NANOS ? QUICK_RUNS_AFTER_STALL : QUICK_RUNS_AFTER_SLOW;
    quickRunsOwed.updateAndGet(
        owed -> nanos <= QUICK_NANOS ? Math.max(0, owed - 1) : Math.max(owed, penalty));
  }
}

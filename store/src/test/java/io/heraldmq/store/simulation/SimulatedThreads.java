package io.heraldmq.store.simulation;

import io.heraldmq.store.StoreThreads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;

/** A store's threads as queues that a test runs itself, in an order that the seed decides. */
public final class SimulatedThreads {
  private static final int MOST_TASKS_TO_SETTLE = 1_000_000;

  /** One of the threads. */
  public static final class Tasks implements Executor {
    private final ArrayDeque<Runnable> queue = new ArrayDeque<>();
    private boolean running;
    private boolean stalled;

    @Override
    public void execute(Runnable task) {
      queue.add(task);
    }

    /** A stalled thread keeps its tasks for later. */
    public void setStalled(boolean stalled) {
      this.stalled = stalled;
    }

    /** Runs this ahead of its queue, unless it is in the middle of a task. */
    public void runNow(Runnable task) {
      if (!running) {
        running = true;
        try {
          task.run();
        } finally {
          running = false;
        }
      }
    }
  }

  public final Tasks owner = new Tasks();
  public final Tasks journal = new Tasks();
  public final Tasks cold = new Tasks();
  public final Tasks upkeep = new Tasks();

  private final List<Tasks> all = List.of(owner, journal, cold, upkeep);
  private final Random random;

  public SimulatedThreads(long seed) {
    random = new Random(seed);
  }

  public StoreThreads forStore() {
    return new StoreThreads(owner, journal, journal, cold, upkeep);
  }

  /** False if no thread can run. Called within a task, it overlaps another thread's with it. */
  public boolean runOne() {
    List<Tasks> ready = new ArrayList<>();
    for (Tasks thread : all) {
      if (!thread.running && !thread.stalled && !thread.queue.isEmpty()) {
        ready.add(thread);
      }
    }
    if (ready.isEmpty()) {
      return false;
    }
    Tasks thread = ready.get(random.nextInt(ready.size()));
    thread.runNow(thread.queue.remove());
    return true;
  }

  /** Runs until no thread can. Returns whether any did. */
  public boolean runAll() {
    for (int count = 0; count < MOST_TASKS_TO_SETTLE; count++) {
      if (!runOne()) {
        return count > 0;
      }
    }
    throw new AssertionError("The store's threads never come to rest");
  }

  public void resumeAll() {
    all.forEach(thread -> thread.setStalled(false));
  }
}

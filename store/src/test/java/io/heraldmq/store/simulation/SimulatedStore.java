package io.heraldmq.store.simulation;

import io.heraldmq.store.Body;
import io.heraldmq.store.Cursor;
import io.heraldmq.store.Store;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.StoreListener;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.log.SharedLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a store on simulated threads, with the least that an owner must do. */
public final class SimulatedStore implements StoreListener {
  private static final long CHECKPOINT_PERIOD_MILLIS = 3_000;
  private static final int MOST_ROUNDS = 1_000;

  public final SimulatedThreads threads;
  public final Store store;
  public final List<Body> held = new ArrayList<>();
  public final List<Throwable> failures = new ArrayList<>();

  private long nowMillis;

  public SimulatedStore(Disk disk, StoreLimits limits, long seed) throws IOException {
    this(disk, limits, seed, null);
  }

  public SimulatedStore(Disk disk, StoreLimits limits, long seed, @Nullable SharedLog log)
      throws IOException {
    threads = new SimulatedThreads(seed);
    store = new Store(disk, limits, threads.forStore(), this, log);
  }

  public void tick(long elapsedMillis) {
    nowMillis += elapsedMillis;
    store.tick(nowMillis);
  }

  /** Flushes and runs the threads until they have nothing to do. */
  public void settle() {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      store.flush();
      if (!threads.runAll()) {
        return;
      }
    }
    throw new AssertionError("The store never comes to rest");
  }

  public void commit() {
    store.hurry(store.latestBatch());
    settle();
  }

  /** Lets enough time pass for this many checkpoints, if the store wants them. */
  public void passCheckpoints(int count) {
    for (int i = 0; i < count; i++) {
      tick(CHECKPOINT_PERIOD_MILLIS);
      settle();
    }
  }

  /** Whether the cursor finds an entry. A flush comes between each read and the next look. */
  public boolean find(Cursor cursor) {
    for (int round = 0; round < MOST_ROUNDS && failures.isEmpty(); round++) {
      var loaded = new AtomicBoolean();
      Cursor.Step step = cursor.find(() -> loaded.set(true));
      if (step != Cursor.Step.LOADING) {
        return step == Cursor.Step.FOUND;
      }
      settle();
      if (!loaded.get() && failures.isEmpty()) {
        throw new AssertionError("A reader was never woken");
      }
    }
    if (failures.isEmpty()) {
      throw new AssertionError("A reader loads for ever");
    }
    return false;
  }

  /** Returns whether the store said that it had stopped. */
  public boolean stop() throws IOException {
    var stopped = new AtomicBoolean();
    store.stop(() -> stopped.set(true));
    threads.runAll();
    store.closeFiles();
    return stopped.get();
  }

  @Override
  public void onProgress() {}

  @Override
  public void onFailure(Throwable cause) {
    failures.add(cause);
  }

  @Override
  public Stream<Body> heldBodies() {
    return held.stream();
  }
}

package io.heraldmq.store.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.simulation.SimulatedDisk;
import io.heraldmq.store.simulation.SimulatedStore;
import io.heraldmq.store.simulation.SimulatedThreads;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** One folder's life: runs of random work, each ended by a crash, a fault or an orderly stop. */
final class Simulation {
  private static final int RUNS = 5;
  private static final long SEGMENT_BYTES = 16 << 10;
  private static final long AMPLE_BYTES = 1L << 40;

  private final Random random;
  private final SimulatedDisk disk;
  private final Set<String> damagedCheckpoints = new HashSet<>();

  /** The state after each batch that a recovery may still end with. */
  private final TreeMap<Long, Workload.Saved> states = new TreeMap<>();

  private SimulatedStore run;
  private Workload workload;
  private boolean ownerIsFree;

  Simulation(long seed) {
    random = new Random(seed);
    disk = new SimulatedDisk(random.nextLong());
    states.put(0L, Workload.Saved.EMPTY);
  }

  void run() throws IOException {
    for (int i = 0; i < RUNS; i++) {
      start();
      work(random.nextInt(4) == 0 ? random.nextInt(20) : random.nextInt(700));
      if (random.nextInt(4) == 0) {
        checkAtRest();
      }
      end();
    }
    start();
    work(100);
    checkAtRest();
    workload.removeEverything();
    checkAtRest();
    assertEquals(0, disk.usedBytes("spill-"), "spill files with nothing spilled");
  }

  private void start() throws IOException {
    disk.beforeEachOperation(() -> {});
    var limits =
        new StoreLimits(1L << (9 + random.nextInt(12)), 8 * SEGMENT_BYTES, 8 * SEGMENT_BYTES);
    while (random.nextInt(3) == 0) {
      crashDuringRecovery(limits);
    }
    run = new SimulatedStore(disk, limits, random.nextLong());
    long batch = run.store.openBatch() - 1;
    assertNotNull(
        states.get(batch), "recovered batch %d, after %d".formatted(batch, states.firstKey()));
    Workload.Saved recovered = states.get(batch);
    states.clear();
    states.put(batch, recovered);
    workload = new Workload(run, recovered, random);
    noteBatches();
    disk.beforeEachOperation(this::interleave);
  }

  private void crashDuringRecovery(StoreLimits limits) throws IOException {
    disk.haltAfter(random.nextInt(25));
    try {
      // What a finished recovery shows its owner is as good as confirmed.
      long batch = new SimulatedStore(disk, limits, 0).store.openBatch() - 1;
      assertTrue(states.containsKey(batch), "recovered batch " + batch);
      states.headMap(batch).clear();
    } catch (SimulatedDisk.Fault halted) {
      // The next recovery is the check.
    }
    crash();
  }

  private void work(int steps) {
    for (int i = 0; i < steps && run.failures.isEmpty(); i++) {
      int roll = random.nextInt(100);
      if (roll < 50) {
        ownerStep();
      } else if (roll < 97) {
        ownerIsFree = true;
        run.threads.runOne();
        ownerIsFree = false;
      } else if (roll < 99) {
        SimulatedThreads threads = run.threads;
        List.of(threads.journal, threads.cold, threads.upkeep)
            .get(random.nextInt(3))
            .setStalled(random.nextInt(3) == 0);
      } else {
        sweep();
      }
      noteBatches();
    }
    run.threads.resumeAll();
  }

  private void ownerStep() {
    int roll = random.nextInt(100);
    if (roll < 60) {
      workload.act();
    } else if (roll < 75) {
      run.store.flush();
    } else if (roll < 87) {
      run.store.hurry(run.store.latestBatch());
      run.store.flush();
    } else if (roll < 90) {
      run.store.writeSoon();
      run.store.flush();
    } else {
      run.tick(random.nextBoolean() ? 25 : 3_000);
    }
    noteBatches();
  }

  /** A sweep flushes as it goes, but only takes entries: every batch that it seals is the same. */
  private void sweep() {
    run.threads.resumeAll();
    workload.sweep();
  }

  /** Other threads go on while one is at the disk. */
  private void interleave() {
    for (int left = random.nextInt(6) == 0 ? random.nextInt(12) : 0; left > 0; left--) {
      if (ownerIsFree && random.nextBoolean()) {
        run.threads.owner.runNow(this::ownerStep);
      } else {
        run.threads.runOne();
      }
    }
  }

  private void noteBatches() {
    long sealed = run.store.openBatch() - 1;
    if (sealed > states.lastKey()) {
      Workload.Saved now = workload.save();
      for (long batch = states.lastKey() + 1; batch <= sealed; batch++) {
        states.put(batch, now);
      }
    }
    while (states.size() > 1 && run.store.isCommitted(states.firstKey() + 1)) {
      states.pollFirstEntry();
    }
    for (Throwable failure : run.failures) {
      if (!(failure instanceof SimulatedDisk.Fault)) {
        throw new AssertionError("The store failed by itself", failure);
      }
    }
  }

  private void checkAtRest() {
    run.settle();
    // A held body is looked at again at every checkpoint, so then the store never rests.
    boolean rested = false;
    for (int pass = 0; pass < 20 && !rested; pass++) {
      long changes = disk.changeCount();
      run.passCheckpoints(1);
      rested = changes == disk.changeCount();
    }
    assertTrue(rested || !run.held.isEmpty(), "an idle store keeps writing");
    noteBatches();
    workload.checkNobodyWaits();
    long used = disk.usedBytes("journal-") + disk.usedBytes("index-") + disk.usedBytes("spill-");
    // Each series has one segment in use, which its last record may have made longer.
    long allowed = 3 * workload.liveBytes() + 4 * SEGMENT_BYTES;
    assertTrue(used <= allowed, "%d bytes in use, where %d would do".formatted(used, allowed));
  }

  private void end() throws IOException {
    switch (random.nextInt(8)) {
      case 0 -> {
        workload.onOrderlyStop();
        assertTrue(run.stop(), () -> "did not stop: " + run.failures);
        noteBatches();
        assertEquals(1, states.size(), "batches left uncommitted");
        assertEquals(workload.save(), states.firstEntry().getValue());
        assertEquals(0, disk.openFiles(), "open files");
      }
      case 1 -> {
        disk.haltAfter(random.nextInt(25));
        workload.onOrderlyStop();
        run.stop();
      }
      case 2 -> {
        disk.failNextSync();
        work(300);
      }
      case 3 -> {
        disk.setCapacity(disk.usedBytes("") + random.nextInt(20_000));
        work(300);
        disk.setCapacity(AMPLE_BYTES);
      }
      case 4 -> {}
      default -> {
        disk.haltAfter(random.nextInt(40));
        work(300);
      }
    }
    noteBatches();
    crash();
    if (random.nextInt(4) == 0) {
      damageNewestCheckpoint();
    }
  }

  private void crash() {
    if (random.nextBoolean()) {
      disk.kill();
    } else {
      disk.losePower();
    }
  }

  private void damageNewestCheckpoint() {
    List<String> names =
        disk.names("checkpoint-").stream().filter(name -> !name.endsWith(".draft")).toList();
    if (names.size() > 1 && names.stream().noneMatch(damagedCheckpoints::contains)) {
      String newest = names.get(names.size() - 1);
      damagedCheckpoints.add(newest);
      disk.flipBit(newest, random.nextInt(12));
    }
  }
}

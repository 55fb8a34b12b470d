package io.heraldmq.engine.simulation;

import io.heraldmq.engine.Engine;
import io.heraldmq.engine.HeapCeiling;
import io.heraldmq.engine.Host;
import io.heraldmq.engine.Snapshots;
import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.message.TransactionId;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.StoreThreads;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.simulation.SimulatedThreads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** One run of the real engine and store, with queues of tasks for threads. */
final class SimulatedBroker {
  private record Alarm(long dueMillis, Runnable task) {}

  final SimulatedThreads threads;
  final Engine engine;

  private final World world;
  private final List<Alarm> alarms = new ArrayList<>();
  private long tickedMillis;
  private Throwable failure;

  /** Recovers the disk's store. */
  SimulatedBroker(World world, Disk disk, StoreLimits limits, EngineConfig config)
      throws IOException {
    this.world = world;
    Random random = world.random();
    threads = new SimulatedThreads(random.nextLong());
    // As in the server, the engine's thread may make a small commit itself.
    Executor smallCommits = world.oneIn(3) ? Runnable::run : threads.journal;
    var host =
        new Host(
            disk,
            limits,
            new StoreThreads(
                threads.owner, threads.journal, smallCommits, threads.cold, threads.upkeep),
            null,
            threads.owner,
            (delayMillis, task) ->
                alarms.add(new Alarm(world.clock().elapsedMillis() + delayMillis, task)),
            world.clock(),
            () -> new UUID(random.nextLong(), random.nextLong()),
            new HeapCeiling(),
            cause -> failure = cause);
    engine = new Engine(config, host);
    engine.start("tcp://simulation:61616");
  }

  void passTime(long millis) {
    world.clock().advance(millis);
    long nowMillis = world.clock().elapsedMillis();
    for (Iterator<Alarm> each = alarms.iterator(); each.hasNext(); ) {
      Alarm alarm = each.next();
      if (alarm.dueMillis() <= nowMillis) {
        each.remove();
        threads.owner.execute(alarm.task());
      }
    }
    if (nowMillis - tickedMillis >= Engine.TICK_MILLIS) {
      tickedMillis = nowMillis;
      threads.owner.execute(engine::tick);
    }
  }

  /** Why the engine has told its host to stop, or null. */
  Throwable failure() {
    return failure;
  }

  void checkMayWrite() {
    Violation.unless(failure == null, "A broker goes on answering after: %s", failure);
  }

  /** Returns whether the engine said that it had stopped. */
  boolean stop() {
    var stopped = new AtomicBoolean();
    threads.resumeAll();
    threads.owner.runNow(() -> engine.stop(() -> stopped.set(true)));
    threads.runAll();
    return stopped.get();
  }

  /** The queues and durable subscriptions, by the model's names. */
  Set<String> inboxNames() {
    Snapshots snapshots = engine.newSnapshots();
    Set<String> names = new HashSet<>();
    snapshots.destinations().forEach(view -> names.add(view.destination().name()));
    snapshots.subscriptions().forEach(view -> names.add(view.clientId() + ":" + view.name()));
    return names;
  }

  List<TransactionId> preparedTransactions() {
    var probe = new Connection(this, "probe");
    List<TransactionId> prepared = probe.client.preparedTransactions();
    probe.drop();
    return prepared;
  }
}

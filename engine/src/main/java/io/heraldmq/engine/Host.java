package io.heraldmq.engine;

import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.StoreThreads;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.log.SharedLog;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that an engine needs from the world, so that a simulation can supply it too.
 *
 * @param threads the engine runs on the store's owner thread
 * @param log null unless the store is replicated
 * @param afterInput runs a task on that thread, but only once waiting input has been read
 * @param uuids a new one for each call, to name what the broker itself makes
 * @param ceiling one for all the engines on that thread
 * @param onFailure told when the store fails, after which nothing more is confirmed
 */
public record Host(
    Disk disk,
    StoreLimits limits,
    StoreThreads threads,
    @Nullable SharedLog log,
    Executor afterInput,
    Alarm alarm,
    Clock clock,
    Supplier<UUID> uuids,
    HeapCeiling ceiling,
    java.util.function.Consumer<Throwable> onFailure) {

  /** Runs a task on the engine's thread, later. */
  public interface Alarm {
    void after(long delayMillis, Runnable task);
  }
}

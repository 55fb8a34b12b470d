package io.heraldmq.engine.advisory;

import io.heraldmq.engine.config.HistoryLimits;
import io.heraldmq.message.Message;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Body;
import io.heraldmq.store.Placement;
import io.heraldmq.store.Store;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the events and keeps their advisories on disk. It is a row of backlogs, called volumes,
 * so that forgetting the oldest events is one operation that reads nothing.
 */
final class History {
  private static final String LATEST_KEY = "events/latest";
  private static final String VOLUME_KEY = "events/volume/";
  private static final int VOLUMES = 16;

  // Sizes are saved in steps, so a crash makes a volume seem this much smaller at worst.
  private static final long SIZE_STEP_BYTES = 16 << 10;

  /** Holds the recorded events after the one numbered {@code after}, up to the next volume's. */
  static final class Volume {
    final Backlog backlog;
    final long after;
    private final long startMillis;
    private long bytes;

    private Volume(Backlog backlog, long after, long startMillis) {
      this.backlog = backlog;
      this.after = after;
      this.startMillis = startMillis;
    }
  }

  private final Store store;
  private final LongSupplier newBacklogId;
  private final long maxBytes;
  private final long maxAgeMillis;
  private final List<Volume> volumes = new ArrayList<>();
  private long latest;
  private long savedLatest;

  History(Store store, LongSupplier newBacklogId, HistoryLimits limits) {
    this.store = store;
    this.newBacklogId = newBacklogId;
    // The history must never be what fills the store.
    maxBytes = Math.min(limits.maxBytes(), store.limits().journalBytes() / 8);
    maxAgeMillis = limits.maxAgeMillis();
    store.catalog().forEach(this::restore);
    volumes.sort(Comparator.comparingLong(volume -> volume.after));
  }

  long latest() {
    return latest;
  }

  long nextSequence() {
    return ++latest;
  }

  /** The events up to this one are gone. */
  long forgottenUpTo() {
    return volumes.isEmpty() ? latest : volumes.get(0).after;
  }

  /** The volume with the events that come straight after this one, which is not forgotten. */
  @Nullable Volume volumeAfter(long sequence) {
    return volumes.stream()
        .filter(volume -> volume.after <= sequence)
        .reduce((a, b) -> b)
        .orElse(null);
  }

  @Nullable Volume following(Volume volume) {
    int next = volumes.indexOf(volume) + 1;
    return next < volumes.size() ? volumes.get(next) : null;
  }

  /** Records the advisory of the latest event. */
  void record(Message advisory, long nowMillis) {
    Volume volume = volumes.isEmpty() ? null : volumes.get(volumes.size() - 1);
    if (volume == null
        || volume.bytes >= maxBytes / VOLUMES
        || nowMillis - volume.startMillis >= maxAgeMillis / VOLUMES) {
      volume = new Volume(store.backlog(newBacklogId.getAsLong()), latest - 1, nowMillis);
      volumes.add(volume);
      trim(nowMillis);
    }
    var body = new Body(advisory, true);
    store.unload(body);
    volume.backlog.add(body, Placement.PLAIN, 0);
    long before = volume.bytes;
    volume.bytes += body.storedBytes();
    if (before == 0 || before / SIZE_STEP_BYTES != volume.bytes / SIZE_STEP_BYTES) {
      store.put(
          VOLUME_KEY + volume.backlog.id(),
          new ByteWriter()
              .number(volume.after)
              .number(volume.startMillis)
              .number(volume.bytes)
              .toBytes());
    }
    store.writeSoon();
  }

  void trim(long nowMillis) {
    long bytes = volumes.stream().mapToLong(volume -> volume.bytes).sum();
    while (!volumes.isEmpty()) {
      Volume oldest = volumes.get(0);
      long newestEventAge = nowMillis - oldest.startMillis - maxAgeMillis / VOLUMES;
      boolean tooLarge = volumes.size() > 1 && bytes + maxBytes / VOLUMES > maxBytes;
      if (!tooLarge && newestEventAge <= maxAgeMillis) {
        return;
      }
      volumes.remove(0);
      bytes -= oldest.bytes;
      store.delete(VOLUME_KEY + oldest.backlog.id());
      store.drop(oldest.backlog);
    }
  }

  /** Before each batch is sealed, so that a number that anyone has seen is never used again. */
  void saveLatest() {
    if (savedLatest != latest) {
      savedLatest = latest;
      store.put(LATEST_KEY, new ByteWriter().number(latest).toBytes());
    }
  }

  private void restore(String key, byte[] value) {
    var in = new ByteReader(value);
    if (key.equals(LATEST_KEY)) {
      latest = in.number();
      savedLatest = latest;
    } else if (key.startsWith(VOLUME_KEY)) {
      Backlog backlog = store.backlog(Long.parseLong(key.substring(VOLUME_KEY.length())));
      var volume = new Volume(backlog, in.number(), in.number());
      volume.bytes = in.number();
      volumes.add(volume);
    }
  }
}

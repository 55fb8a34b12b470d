package io.heraldmq.store.log;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the journal from a checkpoint to its end. Every batch names the last one that was committed
 * when it began, and that decides what damage means:
 *
 * <pre>
 * damage in      a later batch calls it committed    none does
 * a message      go on; set aside when it is read    torn tail: cut from this batch on
 * state          stop: the state is in doubt         torn tail: cut from this batch on
 * </pre>
 */
public final class JournalReplay {
  private static final Logger LOG = LoggerFactory.getLogger(JournalReplay.class);
  private static final long NO_DAMAGE = -1;

  public interface Target {
    void apply(ByteReader operations) throws IOException;
  }

  private record Batch(long number, byte[] record, long end, long firstDamage) {}

  private final Segments segments;
  private final Target target;
  private final ArrayDeque<Batch> unproven = new ArrayDeque<>();
  private long appliedBatch;
  private long appliedEnd;
  private long firstDamage = NO_DAMAGE;

  /** Begins after the given batch, which ended at the given position. */
  public JournalReplay(Segments segments, long batch, long position, Target target) {
    this.segments = segments;
    this.target = target;
    appliedBatch = batch;
    appliedEnd = position;
  }

  public long lastBatch() {
    return appliedBatch;
  }

  public long end() {
    return appliedEnd;
  }

  /** Applies every batch that counts. It changes no file. */
  public void run() throws IOException {
    if (appliedEnd > Segments.FIRST_POSITION) {
      segments.holding(appliedEnd - 1);
    }
    long expected = appliedEnd;
    for (Segments.Segment segment : segments.list()) {
      if (!segment.sparse() && segment.end() > expected) {
        if (segment.start() > expected) {
          noteDamage(expected);
        }
        long from = Math.max(expected, segment.start());
        scan(bytesFrom(segment, from), from);
        expected = segment.end();
      }
    }
    while (!unproven.isEmpty() && isNext(unproven.peek()) && unproven.peek().firstDamage() < 0) {
      apply(unproven.remove());
    }
  }

  /** Moves a torn tail aside, and syncs the rest: after a kill it may be only in the page cache. */
  public void settleTail() throws IOException {
    Disk disk = segments.disk();
    Segments.Segment lastKept = null;
    for (Segments.Segment segment : segments.list()) {
      long keep = Math.max(0, appliedEnd - segment.start());
      if (!segment.sparse() && segment.fileBytes() > keep) {
        byte[] torn = bytesFrom(segment, segment.start() + keep);
        String aside = "torn-" + segments.name(segment.start() + keep, false);
        disk.writeWhole(aside, file -> file.write(0, torn, torn.length));
        LOG.warn(
            "Dropped an unfinished write of {} bytes at the end of the journal. It is kept in {}",
            torn.length,
            disk.describe(aside));
      }
      if (keep == 0) {
        segments.delete(segment);
      } else {
        lastKept = segment;
      }
    }
    if (lastKept != null) {
      long size = appliedEnd - lastKept.start();
      try (DiskFile file = disk.write(segments.name(lastKept.start(), false))) {
        file.truncate(size);
        file.sync();
      }
      segments.note(new Segments.Segment(lastKept.start(), size, false));
    }
    disk.syncFolder();
  }

  private byte[] bytesFrom(Segments.Segment segment, long position) throws IOException {
    try (DiskFile file = segments.disk().read(segments.name(segment.start(), false))) {
      return file.readFrom(position - segment.start());
    }
  }

  private void scan(byte[] bytes, long start) throws IOException {
    for (int at = 0; at < bytes.length; ) {
      int size = segments.format().intactSize(bytes, at, start + at);
      if (size < 0) {
        noteDamage(start + at);
        at++;
        continue;
      }
      if (RecordFormat.isState(bytes, at)) {
        onStateRecord(Arrays.copyOfRange(bytes, at, at + size), start + at + size);
      }
      at += size;
    }
  }

  private void onStateRecord(byte[] record, long end) throws IOException {
    ByteReader in = RecordFormat.payload(record, 0, record.length);
    unproven.add(new Batch(in.number(), record, end, firstDamage));
    firstDamage = NO_DAMAGE;
    long committed = in.number();
    while (appliedBatch < committed) {
      Batch batch = unproven.remove();
      if (!isNext(batch)) {
        throw new StoreDamagedException(
            segments.describe(Math.max(batch.firstDamage(), appliedEnd))
                + " is damaged, inside data that was confirmed to clients.");
      }
      apply(batch);
    }
  }

  private boolean isNext(Batch batch) {
    return batch.number() == appliedBatch + 1;
  }

  private void apply(Batch batch) throws IOException {
    ByteReader in = RecordFormat.payload(batch.record(), 0, batch.record().length);
    appliedBatch = in.number();
    in.number();
    target.apply(in);
    appliedEnd = batch.end();
  }

  private void noteDamage(long position) {
    if (firstDamage == NO_DAMAGE) {
      firstDamage = position;
    }
  }
}

package io.heraldmq.store.log;

import static io.heraldmq.store.log.FoundBatches.NO_DAMAGE;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.MalformedBytesException;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the journal from a checkpoint to its end. Bytes are known to have been synced if a later
 * batch calls their batch committed, or if a later segment exists. That decides what damage means:
 *
 * <pre>
 * damage in    known to have been synced           not known
 * a message    go on; set aside when it is read    torn tail: cut from this batch on
 * state        stop: the state is in doubt         torn tail: cut from this batch on
 * </pre>
 */
public final class JournalReplay {
  private static final Logger LOG = LoggerFactory.getLogger(JournalReplay.class);

  public interface Target {
    void apply(ByteReader operations) throws IOException;
  }

  private final Segments segments;
  private final FoundBatches batches = new FoundBatches();
  private final long lastSegmentStart;
  private long committedBatch;
  private long firstDamage = NO_DAMAGE;
  private boolean mayBeTorn;
  private long lastBatch;
  private long end;
  private long syncedEnd;

  /** Judges all that follows the given batch, which ended at that position. It changes no file. */
  public JournalReplay(Segments segments, long batch, long position) throws IOException {
    this.segments = segments;
    lastBatch = batch;
    end = position;
    syncedEnd = position;
    List<Segments.Segment> all = segments.list();
    lastSegmentStart = all.isEmpty() ? position : all.get(all.size() - 1).start();
    if (position > Segments.FIRST_POSITION) {
      segments.holding(position - 1);
    }
    long expected = position;
    for (Segments.Segment segment : all) {
      if (segment.start() > expected) {
        throw segments.missing(expected);
      }
      if (segment.sparse() && segment.end() >= position) {
        // Taken for a whole segment, it would look torn and be cut.
        throw new StoreDamagedException(
            segments.describe(segment.start()) + " was compacted after a checkpoint that is gone.");
      }
      if (segment.end() > expected) {
        scan(segment, expected);
        expected = segment.end();
      }
    }
    keepWhatCounts();
  }

  public long lastBatch() {
    return lastBatch;
  }

  public long end() {
    return end;
  }

  /** Moves a torn tail aside, and syncs the rest: after a kill it may be only in the page cache. */
  public void settleTail() throws IOException {
    List<Segments.Segment> all = segments.list();
    for (int i = all.size() - 1; i >= 0; i--) {
      Segments.Segment segment = all.get(i);
      setAsideFrom(segment, Math.max(end, segment.start()));
      if (segment.start() < end) {
        cutAndSync(segment);
        return;
      }
      // Last first, and each for good, so that a crash here leaves no gap.
      segments.delete(segment);
      segments.disk().syncFolder();
    }
  }

  /** Applies every batch that counts. */
  public void applyTo(Target target) throws IOException {
    Iterator<FoundBatches.Found> found = batches.iterator();
    Extent state = nextThatCounts(found);
    while (state != null) {
      Segments.Segment segment = segments.holding(state.position());
      try (DiskFile file = read(segment)) {
        var window = new FileWindow(file);
        for (; state != null && state.position() < segment.end(); state = nextThatCounts(found)) {
          apply(window, state.position() - segment.start(), state, target);
        }
      }
    }
  }

  private @Nullable Extent nextThatCounts(Iterator<FoundBatches.Found> found) {
    Extent state = found.hasNext() ? found.next().state() : null;
    return state != null && state.end() <= end ? state : null;
  }

  private void apply(FileWindow file, long offset, Extent state, Target target) throws IOException {
    var record = new RecordScan(file, segments.format(), offset, offset + 1, state.position());
    if (!record.next()) {
      throw new StoreDamagedException(segments.describe(state.position()) + " is damaged.");
    }
    ByteReader in = record.payload();
    try {
      in.number();
      in.number();
      target.apply(in);
    } catch (MalformedBytesException e) {
      throw new StoreDamagedException(segments.describe(state.position()), e);
    }
  }

  private void scan(Segments.Segment segment, long start) throws IOException {
    try (DiskFile file = read(segment)) {
      var window = new FileWindow(file);
      var scan =
          new RecordScan(window, segments.format(), start - segment.start(), window.size(), start);
      for (boolean found = true; found; ) {
        found = scan.next();
        if (scan.skippedBytes() > 0) {
          firstDamage = Math.min(firstDamage, scan.position() - scan.skippedBytes());
          mayBeTorn = start >= lastSegmentStart;
        }
        if (found && scan.isState()) {
          addBatch(scan.record(), scan.payload());
        }
      }
    }
  }

  private void addBatch(Extent state, ByteReader in) throws StoreDamagedException {
    try {
      batches.add(new FoundBatches.Found(in.number(), state, firstDamage, mayBeTorn));
      committedBatch = Math.max(committedBatch, in.number());
    } catch (MalformedBytesException e) {
      throw new StoreDamagedException(segments.describe(state.position()), e);
    }
    firstDamage = NO_DAMAGE;
    mayBeTorn = false;
  }

  private void keepWhatCounts() throws StoreDamagedException {
    for (FoundBatches.Found batch : batches) {
      boolean follows = batch.number() == lastBatch + 1;
      boolean committed = lastBatch < committedBatch;
      if (!follows && (committed || batch.firstDamage() < lastSegmentStart)) {
        throw inDoubt(batch.firstDamage() == NO_DAMAGE ? end : batch.firstDamage());
      }
      if (!follows || (batch.mayBeTorn() && !committed)) {
        return;
      }
      lastBatch = batch.number();
      end = batch.state().end();
      syncedEnd = committed ? end : syncedEnd;
    }
    if (firstDamage < lastSegmentStart) {
      throw inDoubt(firstDamage);
    }
  }

  private StoreDamagedException inDoubt(long position) {
    return new StoreDamagedException(
        segments.describe(position) + " is damaged, inside data that had reached the disk.");
  }

  private void setAsideFrom(Segments.Segment segment, long position) throws IOException {
    try (DiskFile file = read(segment)) {
      var torn = new FileWindow(file);
      long from = position - segment.start();
      long to = torn.endBeforeZeros(from);
      if (to > from) {
        // The journal goes on from the same position, and may be torn there again.
        String aside = "torn-%s-%08x".formatted(segments.name(position), torn.checksum(from, to));
        Disk disk = segments.disk();
        disk.writeWhole(aside, copy -> torn.copy(from, to, copy, 0));
        LOG.warn(
            "Dropped an unfinished write of {} bytes at the end of the journal. It is kept in {}",
            to - from,
            disk.describe(aside));
      }
    }
  }

  private void cutAndSync(Segments.Segment segment) throws IOException {
    long unprovenFrom = Math.max(0, syncedEnd - segment.start());
    long length = end - segment.start();
    try (DiskFile shown = read(segment);
        DiskFile file = segments.disk().write(segments.name(segment))) {
      // After a failed sync, Linux shows bytes that no later sync stores unless they are rewritten.
      new FileWindow(shown).copy(unprovenFrom, length, file, unprovenFrom);
      file.truncate(length);
      file.sync();
    }
    segments.note(Segments.Segment.whole(segment.start(), length));
  }

  private DiskFile read(Segments.Segment segment) throws IOException {
    return segments.disk().read(segments.name(segment));
  }
}

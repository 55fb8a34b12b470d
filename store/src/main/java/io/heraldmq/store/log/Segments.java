package io.heraldmq.store.log;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A series of files that share one range of positions. Each is named for its first position. Any
 * thread may read; one thread appends, through a {@link SegmentWriter}, and one reclaims.
 */
public final class Segments {
  public static final long FIRST_POSITION = 1;

  private static final String SPARSE_SUFFIX = ".sparse";
  private static final int DIGITS = 16;

  /** A sparse segment has lost its dead records to compaction. */
  public record Segment(long start, long fileBytes, boolean sparse) {
    /** No sparse segment is ever the last, so its true end never matters. */
    public long end() {
      return start + fileBytes;
    }
  }

  private final Disk disk;
  private final String prefix;
  private final RecordFormat format;
  private final ConcurrentSkipListMap<Long, Segment> segments = new ConcurrentSkipListMap<>();
  private final AtomicLong bytes = new AtomicLong();

  /** Finds the files whose names begin with the series' name. */
  public Segments(Disk disk, String series, RecordFormat format) throws IOException {
    this.disk = disk;
    this.format = format;
    prefix = series + "-";
    // Sorted, so that of two files left by an interrupted compaction the sparse one wins.
    for (String name : disk.list().stream().sorted().toList()) {
      if (name.matches(prefix + "[0-9a-f]{16}(\\.sparse)?")) {
        long start = HexFormat.fromHexDigitsToLong(name, prefix.length(), prefix.length() + DIGITS);
        try (DiskFile file = disk.read(name)) {
          note(new Segment(start, file.size(), name.endsWith(SPARSE_SUFFIX)));
        }
      }
    }
  }

  public List<Segment> list() {
    return List.copyOf(segments.values());
  }

  public long bytes() {
    return bytes.get();
  }

  public long end() {
    Map.Entry<Long, Segment> last = segments.lastEntry();
    return last == null ? FIRST_POSITION : last.getValue().end();
  }

  /** The segment that holds this position. */
  public Segment holding(long position) throws StoreDamagedException {
    Map.Entry<Long, Segment> floor = segments.floorEntry(position);
    if (floor == null || (!floor.getValue().sparse() && position >= floor.getValue().end())) {
      throw new StoreDamagedException(
          "The file with position %x of %s is missing or cut short."
              .formatted(position, disk.describe(prefix + "*")));
    }
    return floor.getValue();
  }

  /** Names a position's file and offset for an operator. */
  public String describe(long position) {
    Map.Entry<Long, Segment> floor = segments.floorEntry(position);
    if (floor == null) {
      return disk.describe(name(position, false));
    }
    Segment segment = floor.getValue();
    return "%s at %s %d"
        .formatted(
            disk.describe(name(segment.start(), segment.sparse())),
            segment.sparse() ? "original offset" : "offset",
            position - segment.start());
  }

  public SegmentReader reader() {
    return new SegmentReader(this, format);
  }

  public void delete(Segment segment) throws IOException {
    segments.remove(segment.start());
    bytes.addAndGet(-segment.fileBytes());
    disk.delete(name(segment.start(), false));
    disk.delete(name(segment.start(), true));
  }

  /** Rewrites a segment with only these extents, in rising order. Their positions stay valid. */
  public void compact(Segment segment, List<Extent> live) throws IOException {
    long[] size = new long[1];
    try (SegmentReader reader = reader()) {
      disk.writeWhole(
          name(segment.start(), true), file -> size[0] = SparseFile.write(file, live, reader));
    }
    note(new Segment(segment.start(), size[0], true));
    disk.delete(name(segment.start(), false));
  }

  void note(Segment segment) {
    Segment before = segments.put(segment.start(), segment);
    bytes.addAndGet(segment.fileBytes() - (before == null ? 0 : before.fileBytes()));
  }

  public String name(long start, boolean sparse) {
    return prefix + HexFormat.of().toHexDigits(start) + (sparse ? SPARSE_SUFFIX : "");
  }

  Disk disk() {
    return disk;
  }

  RecordFormat format() {
    return format;
  }
}

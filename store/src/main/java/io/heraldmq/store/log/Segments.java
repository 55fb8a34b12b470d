package io.heraldmq.store.log;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A series of files that share one range of positions. Each is named for its first position. Any
 * thread may read; one thread appends, through a {@link SegmentWriter}, and one reclaims.
 */
public final class Segments {
  public static final long FIRST_POSITION = 1;
  private static final long LAST_START = Long.MAX_VALUE / 2;

  /** The journal's newest file may end in this many zeros, which later batches overwrite. */
  public static final int MOST_PADDING_BYTES = 256 << 10;

  /** A sparse segment has lost its dead records to compaction. */
  public record Segment(long start, long end, long fileBytes, boolean sparse) {
    static Segment whole(long start, long fileBytes) {
      return new Segment(start, start + fileBytes, fileBytes, false);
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
    Pattern names = Pattern.compile(prefix + "([0-9a-f]{16})(?:-([0-9a-f]{16})\\.sparse)?");
    // Sorted, so that of two files left by an interrupted compaction the sparse one wins.
    for (String name : disk.list().stream().sorted().toList()) {
      Matcher parts = names.matcher(name);
      if (parts.matches()) {
        long start = HexFormat.fromHexDigitsToLong(parts.group(1));
        if (start < FIRST_POSITION || start > LAST_START) {
          throw new StoreDamagedException(disk.describe(name) + " has a name that no segment has.");
        }
        Segment rival = segments.get(start);
        if (rival != null && rival.sparse()) {
          throw new StoreDamagedException(
              "%s and %s claim the same positions.".formatted(disk.describe(name), name(rival)));
        }
        String end = parts.group(2);
        try (DiskFile file = disk.read(name)) {
          note(
              end == null
                  ? Segment.whole(start, file.size())
                  : new Segment(start, HexFormat.fromHexDigitsToLong(end), file.size(), true));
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
    if (floor == null || position >= floor.getValue().end()) {
      throw missing(position);
    }
    return floor.getValue();
  }

  /** Names a position's file and offset for an operator. */
  public String describe(long position) {
    Map.Entry<Long, Segment> floor = segments.floorEntry(position);
    if (floor == null) {
      return disk.describe(name(position));
    }
    Segment segment = floor.getValue();
    return "%s at %s %d"
        .formatted(
            disk.describe(name(segment)),
            segment.sparse() ? "original offset" : "offset",
            position - segment.start());
  }

  public SegmentReader reader() {
    return new SegmentReader(this, format);
  }

  /** Fails unless every sparse file is whole enough for its records to be found. */
  public void checkSparseFiles() throws IOException {
    for (Segment segment : segments.values()) {
      if (segment.sparse()) {
        try (DiskFile file = disk.read(name(segment))) {
          SparseFile.read(file, disk.describe(name(segment)));
        }
      }
    }
  }

  /** Deletes the originals that interrupted compactions left. Sync the folder first. */
  public void finishCompactions() throws IOException {
    for (Segment segment : segments.values()) {
      if (segment.sparse()) {
        disk.delete(name(segment.start()));
      }
    }
  }

  public void delete(Segment segment) throws IOException {
    segments.remove(segment.start());
    bytes.addAndGet(-segment.fileBytes());
    disk.delete(name(segment));
  }

  /** Drops this position and all after it, for good. */
  public void cutAt(long position) throws IOException {
    for (Segment segment : List.copyOf(segments.descendingMap().values())) {
      if (segment.start() >= position) {
        delete(segment);
      } else if (segment.end() > position) {
        try (DiskFile file = disk.write(name(segment))) {
          file.truncate(position - segment.start());
          file.sync();
        }
        note(Segment.whole(segment.start(), position - segment.start()));
      }
    }
    disk.syncFolder();
  }

  /** Rewrites a segment with only these extents, in rising order. Their positions stay valid. */
  public void compact(Segment segment, List<Extent> live) throws IOException {
    var sparse = new Segment(segment.start(), segment.end(), SparseFile.sizeOf(live), true);
    try (SegmentReader reader = reader()) {
      disk.writeWhole(name(sparse), file -> SparseFile.write(file, live, reader::bytes));
    }
    note(sparse);
    disk.delete(name(segment.start()));
  }

  /** The name of a whole segment that begins at this position. */
  public String name(long start) {
    return prefix + hex(start);
  }

  String name(Segment segment) {
    return name(segment.start()) + (segment.sparse() ? "-" + hex(segment.end()) + ".sparse" : "");
  }

  StoreDamagedException missing(long position) {
    return new StoreDamagedException(describeMissing(position));
  }

  /** Says, for an operator, which file should hold a position that none does. */
  public String describeMissing(long position) {
    Map.Entry<Long, Segment> floor = segments.floorEntry(position);
    long from = floor == null ? FIRST_POSITION : floor.getValue().end();
    String absent =
        from == position
            ? disk.describe(name(position))
            : "%s, or a later file up to %s,".formatted(disk.describe(name(from)), name(position));
    return floor == null || floor.getValue().sparse()
        ? absent + " is missing."
        : "%s is missing, or %s is cut short.".formatted(absent, describe(from));
  }

  void note(Segment segment) {
    Segment before = segments.put(segment.start(), segment);
    bytes.addAndGet(segment.fileBytes() - (before == null ? 0 : before.fileBytes()));
  }

  Disk disk() {
    return disk;
  }

  RecordFormat format() {
    return format;
  }

  private static String hex(long position) {
    return HexFormat.of().toHexDigits(position);
  }
}

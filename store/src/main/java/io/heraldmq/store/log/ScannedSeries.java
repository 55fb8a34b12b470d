package io.heraldmq.store.log;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The intact records of a series that nobody writes to, whatever damage lies around them. */
public final class ScannedSeries implements Closeable {
  public interface Visitor {
    void visit(Extent record, boolean state, ByteReader payload) throws IOException;
  }

  /** Where a position is. Past the end of every file, it is where the next one should begin. */
  public record Spot(String file, long offset, boolean missing) {}

  private final Segments series;
  private final TreeMap<Long, SegmentScan> scans = new TreeMap<>();
  private @Nullable DiskFile open;
  private String openName = "";

  /** Reads every byte. */
  public ScannedSeries(Segments series) throws IOException {
    this.series = series;
    for (Segments.Segment segment : series.list()) {
      scans.put(segment.start(), new SegmentScan(series, segment));
    }
  }

  public List<Flaw> flaws() {
    return scans.values().stream().flatMap(scan -> scan.flaws.stream()).toList();
  }

  /** The position after the last intact record. */
  public long intactEnd() {
    return scans.values().stream()
        .flatMap(scan -> scan.stretches.stream())
        .mapToLong(stretch -> stretch.extent().end())
        .max()
        .orElse(Segments.FIRST_POSITION);
  }

  public Spot spotOf(long position) {
    SegmentScan scan = floor(position);
    if (scan != null && position < scan.segment.end()) {
      return new Spot(scan.name, scan.offsetOf(position), false);
    }
    return new Spot(
        series.name(scan == null ? Segments.FIRST_POSITION : scan.segment.end()), 0, true);
  }

  /** Null unless an intact record of this size begins here. */
  public @Nullable ByteReader read(Extent record) throws IOException {
    return payloadIfIntact(record, bytes(record));
  }

  /** As {@link #read}, and null for a state record too. */
  public @Nullable ByteReader readMessage(Extent record) throws IOException {
    byte[] bytes = bytes(record);
    ByteReader payload = payloadIfIntact(record, bytes);
    return payload == null || RecordFormat.isState(bytes, 0) ? null : payload;
  }

  /** From now on, this intact record counts as damaged. Not during a visit. */
  public void reject(Extent record) {
    requireNonNull(floor(record.position())).reject(record);
  }

  /** Visits the intact records that begin from one position up to another, in order. */
  public void forEach(long from, long to, Visitor visitor) throws IOException {
    for (SegmentScan scan : scans.values()) {
      List<SegmentScan.Stretch> wanted =
          scan.stretches.stream()
              .filter(each -> each.extent().end() > from && each.extent().position() < to)
              .toList();
      if (!wanted.isEmpty()) {
        try (DiskFile file = series.disk().read(scan.name)) {
          var window = new FileWindow(file);
          for (SegmentScan.Stretch stretch : wanted) {
            visit(window, stretch, from, to, visitor);
          }
        }
      }
    }
  }

  /** Writes the intact records before a position to sparse files, in which they keep theirs. */
  public void copyTo(Disk disk, long end) throws IOException {
    for (SegmentScan scan : scans.headMap(end).values()) {
      List<Extent> kept = new ArrayList<>();
      for (SegmentScan.Stretch stretch : scan.stretches) {
        long position = stretch.extent().position();
        if (position < end) {
          kept.add(new Extent(position, (int) (Math.min(end, stretch.extent().end()) - position)));
        }
      }
      if (!kept.isEmpty()) {
        long keptEnd = kept.get(kept.size() - 1).end();
        String name = series.name(new Segments.Segment(scan.segment.start(), keptEnd, 0, true));
        disk.writeWhole(name, file -> SparseFile.write(file, kept, this::bytes));
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (open != null) {
      open.close();
      open = null;
    }
  }

  private @Nullable ByteReader payloadIfIntact(Extent record, byte[] bytes) {
    return bytes.length > 0
            && series.format().intactSize(bytes, 0, record.position()) == record.size()
        ? RecordFormat.payload(bytes, 0, record.size())
        : null;
  }

  private void visit(
      FileWindow file, SegmentScan.Stretch stretch, long from, long to, Visitor visitor)
      throws IOException {
    Extent extent = stretch.extent();
    long end = stretch.offset() + extent.size();
    var records = new RecordScan(file, series.format(), stretch.offset(), end, extent.position());
    while (records.next() && records.skippedBytes() == 0) {
      if (records.position() >= from && records.position() < to) {
        visitor.visit(records.record(), records.isState(), records.payload());
      }
    }
    if (records.skippedBytes() > 0) {
      long position = records.position() - records.skippedBytes();
      throw new IOException(series.describe(position) + " reads differently each time");
    }
  }

  /** Empty unless it lies within one intact stretch. */
  private byte[] bytes(Extent extent) throws IOException {
    SegmentScan scan = floor(extent.position());
    SegmentScan.Stretch stretch = scan == null ? null : scan.floor(extent.position());
    if (scan == null
        || stretch == null
        || extent.size() < 0
        || extent.end() > stretch.extent().end()) {
      return new byte[0];
    }
    if (open == null || !openName.equals(scan.name)) {
      close();
      open = series.disk().read(scan.name);
      openName = scan.name;
    }
    byte[] bytes = new byte[extent.size()];
    open.read(stretch.offset() + extent.position() - stretch.extent().position(), bytes);
    return bytes;
  }

  private @Nullable SegmentScan floor(long position) {
    Map.Entry<Long, SegmentScan> floor = scans.floorEntry(position);
    return floor == null ? null : floor.getValue();
  }
}

package io.heraldmq.store.log;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.disk.DiskFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file of a series, read from end to end and sorted into intact records and the rest. */
final class SegmentScan {
  /** Intact records that adjoin, and the offset in the file at which they begin. */
  record Stretch(Extent extent, long offset) {}

  final Segments.Segment segment;
  final String name;
  final List<Stretch> stretches = new ArrayList<>();
  final List<Flaw> flaws = new ArrayList<>();

  private final RecordFormat format;

  SegmentScan(Segments series, Segments.Segment segment) throws IOException {
    this.segment = segment;
    name = series.name(segment);
    format = series.format();
    try (DiskFile file = series.disk().read(name)) {
      var window = new FileWindow(file);
      if (segment.sparse()) {
        scanSparse(file, window);
      } else {
        scan(window, 0, window.size(), segment.start());
      }
    }
  }

  /** The last stretch that begins at or before the position. */
  @Nullable Stretch floor(long position) {
    int low = 0;
    int high = stretches.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (stretches.get(middle).extent().position() > position) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low == 0 ? null : stretches.get(low - 1);
  }

  /** Where in the file the position is. If a sparse file no longer tells, where damage begins. */
  long offsetOf(long position) {
    if (!segment.sparse()) {
      return position - segment.start();
    }
    Stretch before = floor(position);
    long from = before == null ? 0 : before.offset() + before.extent().size();
    return flaws.stream().mapToLong(Flaw::offset).filter(at -> at >= from).findFirst().orElse(from);
  }

  /** Makes a flaw of one of the intact records. */
  void reject(Extent record) {
    Stretch around = requireNonNull(floor(record.position()));
    Extent whole = around.extent();
    int before = (int) (record.position() - whole.position());
    long offset = around.offset() + before;
    List<Stretch> rest = new ArrayList<>();
    if (before > 0) {
      rest.add(new Stretch(new Extent(whole.position(), before), around.offset()));
    }
    if (record.end() < whole.end()) {
      var after = new Extent(record.end(), (int) (whole.end() - record.end()));
      rest.add(new Stretch(after, offset + record.size()));
    }
    int index = stretches.lastIndexOf(around);
    stretches.remove(index);
    stretches.addAll(index, rest);
    int place = flaws.size();
    while (place > 0 && flaws.get(place - 1).offset() > offset) {
      place--;
    }
    flaws.add(place, new Flaw(name, offset, record.size(), record.position(), Flaw.Kind.NONSENSE));
  }

  private void scanSparse(DiskFile file, FileWindow window) throws IOException {
    SparseFile table;
    try {
      table = SparseFile.read(file, name);
    } catch (StoreDamagedException unusable) {
      search(window);
      return;
    }
    table.forEachRow(window.size(), (position, from, to) -> scan(window, from, to, position));
  }

  private void scan(FileWindow file, long from, long to, long position) throws IOException {
    var scan = new RecordScan(file, format, from, to, position);
    for (boolean found = true; found; ) {
      found = scan.next();
      long skipped = scan.skippedBytes();
      addFlaw(file, scan.offset() - skipped, scan.offset(), scan.position() - skipped);
      if (found) {
        add(scan.position(), scan.record().size(), scan.offset());
      }
    }
  }

  /** Without a table, a record's position is the next one at which its header's check holds. */
  private void search(FileWindow file) throws IOException {
    long next = segment.start();
    long flawFrom = 0;
    for (long at = 0; at < file.size(); ) {
      if (stretches.isEmpty() && SparseFile.isRowOf(segment, file, at)) {
        // Taken for headers, rows would each cost the checksum of a long record.
        at += SparseFile.ROW_BYTES;
        continue;
      }
      RecordFormat.Header header = RecordScan.checksummedAt(file, at, next);
      long position = header == null ? segment.end() : positionOf(header);
      if (header == null || position >= segment.end()) {
        at++;
        continue;
      }
      addSearchFlaw(file, flawFrom, at, next);
      add(position, header.size(), at);
      next = position + header.size();
      at += header.size();
      flawFrom = at;
    }
    addSearchFlaw(file, flawFrom, file.size(), next);
    if (flaws.isEmpty()) {
      flaws.add(new Flaw(name, file.size(), 0, next, Flaw.Kind.CUT_SHORT));
    }
  }

  private long positionOf(RecordFormat.Header earliest) {
    long position = earliest.position();
    while (position < segment.end() && !format.hasSealed(earliest.at(position))) {
      position++;
    }
    return position;
  }

  private void addSearchFlaw(FileWindow file, long from, long to, long position)
      throws IOException {
    if (from > 0) {
      addFlaw(file, from, to, position);
    } else if (!SparseFile.isTable(file, to)) {
      flaws.add(new Flaw(name, 0, to, position, Flaw.Kind.TABLE));
    }
  }

  private void add(long position, int size, long offset) {
    int last = stretches.size() - 1;
    Stretch before = last < 0 ? null : stretches.get(last);
    if (before != null
        && before.extent().end() == position
        && before.offset() + before.extent().size() == offset) {
      var longer = new Extent(before.extent().position(), before.extent().size() + size);
      stretches.set(last, new Stretch(longer, before.offset()));
    } else {
      stretches.add(new Stretch(new Extent(position, size), offset));
    }
  }

  private void addFlaw(FileWindow file, long from, long to, long position) throws IOException {
    if (from < to) {
      Flaw.Kind kind = file.skipZeros(from, to) == to ? Flaw.Kind.ZEROS : Flaw.Kind.BYTES;
      flaws.add(new Flaw(name, from, to - from, position, kind));
    }
  }
}

package io.heraldmq.store.log;

import io.heraldmq.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A compacted segment: a table of the extents that it kept, and then their bytes. */
final class SparseFile {
  // The table's length and checksum.
  private static final int HEADER_BYTES = 8;
  static final int ROW_BYTES = Long.BYTES + Integer.BYTES;
  private static final int LONGEST_COPY_BYTES = 1 << 20;

  interface Source {
    byte[] bytes(Extent extent) throws IOException;
  }

  interface RowVisitor {
    void visit(long position, long fromOffset, long toOffset) throws IOException;
  }

  private final long[] positions;
  private final long[] offsets;
  private final long end;

  private SparseFile(long[] positions, long[] offsets, long end) {
    this.end = end;
    this.positions = positions;
    this.offsets = offsets;
  }

  static long sizeOf(List<Extent> extents) {
    return HEADER_BYTES + extents.stream().mapToLong(extent -> ROW_BYTES + extent.size()).sum();
  }

  static void write(DiskFile file, List<Extent> extents, Source source) throws IOException {
    var table = ByteBuffer.allocate(HEADER_BYTES + extents.size() * ROW_BYTES);
    table.position(HEADER_BYTES);
    long offset = table.capacity();
    for (Extent extent : extents) {
      table.putLong(extent.position()).putInt(extent.size());
      for (long from = extent.position(); from < extent.end(); from += LONGEST_COPY_BYTES) {
        var piece = new Extent(from, (int) Math.min(LONGEST_COPY_BYTES, extent.end() - from));
        file.write(offset, source.bytes(piece), piece.size());
        offset += piece.size();
      }
    }
    int length = table.capacity() - HEADER_BYTES;
    table.putInt(0, length).putInt(4, RecordFormat.checksum(table.array(), HEADER_BYTES, length));
    file.write(0, table.array(), table.capacity());
  }

  static SparseFile read(DiskFile file, String path) throws IOException {
    var header = ByteBuffer.allocate(HEADER_BYTES);
    file.read(0, header.array());
    int length = header.getInt(0);
    // A damaged length must not cost its worth of memory.
    boolean trusted =
        length > 0
            && length < file.size()
            && (length <= FileWindow.BYTES
                || isTable(new FileWindow(file), HEADER_BYTES + (long) length));
    var table = ByteBuffer.allocate(trusted ? length : 0);
    file.read(HEADER_BYTES, table.array());
    if (!table.hasRemaining()
        || length % ROW_BYTES != 0
        || header.getInt(4) != RecordFormat.checksum(table.array(), 0, length)) {
      throw new StoreDamagedException(path + " has a damaged table at offset 0.");
    }
    long[] positions = new long[length / ROW_BYTES];
    long[] offsets = new long[positions.length];
    long offset = HEADER_BYTES + (long) length;
    for (int row = 0; row < positions.length; row++) {
      positions[row] = table.getLong();
      offsets[row] = offset;
      offset += Integer.toUnsignedLong(table.getInt());
    }
    if (file.size() < offset) {
      throw new StoreDamagedException("%s is cut short at offset %d.".formatted(path, file.size()));
    }
    return new SparseFile(positions, offsets, offset);
  }

  /** Whether a file begins with an intact table that ends at this offset. */
  static boolean isTable(FileWindow file, long end) throws IOException {
    if (end <= HEADER_BYTES || end > file.size()) {
      return false;
    }
    long header = file.longAt(0);
    return header >>> Integer.SIZE == end - HEADER_BYTES
        && (int) header == file.checksum(HEADER_BYTES, end);
  }

  /** Whether what lies at this offset could be a row of this segment's table. */
  static boolean isRowOf(Segments.Segment segment, FileWindow file, long at) throws IOException {
    if (at % ROW_BYTES != HEADER_BYTES || file.size() - at < ROW_BYTES) {
      return false;
    }
    long position = file.longAt(at);
    return position >= segment.start() && position < segment.end();
  }

  void forEachRow(long fileBytes, RowVisitor visitor) throws IOException {
    for (int row = 0; row < positions.length; row++) {
      long end = row + 1 < positions.length ? offsets[row + 1] : fileBytes;
      visitor.visit(positions[row], offsets[row], end);
    }
  }

  /** Meaningful for a kept position only; the record's own check catches any other. */
  long offsetOf(long position) {
    int found = Arrays.binarySearch(positions, position);
    int row = found >= 0 ? found : Math.max(0, -found - 2);
    return offsets[row] + Math.max(0, Math.min(end, position - positions[row]));
  }
}

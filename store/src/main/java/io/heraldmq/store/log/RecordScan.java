package io.heraldmq.store.log;

import static io.heraldmq.store.log.RecordFormat.HEADER_BYTES;

import io.heraldmq.store.format.ByteReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the intact records that begin in a range of a file, past whatever lies between
 * them. It holds no record in memory unless asked for its payload.
 */
final class RecordScan {
  private final FileWindow file;
  private final RecordFormat format;
  private final long to;
  private final long positionOfOffsetZero;
  private long skippedFrom;
  private long offset;
  private int size;
  private boolean state;

  /** The position is that of the range's first byte. */
  RecordScan(FileWindow file, RecordFormat format, long from, long to, long position) {
    this.file = file;
    this.format = format;
    this.to = to;
    positionOfOffsetZero = position - from;
    offset = from;
  }

  /** For a record whose position or store is not known: null unless its payload is intact. */
  static RecordFormat.@Nullable Header checksummedAt(FileWindow file, long offset, long position)
      throws IOException {
    if (file.size() - offset < HEADER_BYTES) {
      return null;
    }
    RecordFormat.Header header = file.header(offset, position);
    return header.size() > HEADER_BYTES && hasItsPayload(file, offset, header) ? header : null;
  }

  /** If there is no more, it stands at the range's end, and may have skipped bytes to get there. */
  boolean next() throws IOException {
    offset += size;
    skippedFrom = offset;
    size = 0;
    while (offset < to && file.size() - offset >= HEADER_BYTES) {
      RecordFormat.Header header = file.header(offset, position());
      if (header.size() >= HEADER_BYTES
          && format.hasSealed(header)
          && hasItsPayload(file, offset, header)) {
        size = header.size();
        state = header.isState();
        return true;
      }
      // A size is never 0, so in padding only the last few zeros can begin a record.
      offset =
          header.fields() == 0
              ? file.skipZeros(offset, file.size()) - (Integer.BYTES - 1)
              : offset + 1;
    }
    offset = Math.max(skippedFrom, to);
    return false;
  }

  /** How many bytes just before this spot belong to no intact record. */
  long skippedBytes() {
    return offset - skippedFrom;
  }

  long offset() {
    return offset;
  }

  long position() {
    return positionOfOffsetZero + offset;
  }

  Extent record() {
    return new Extent(position(), size);
  }

  boolean isState() {
    return state;
  }

  /** Good until the file is next read. */
  ByteReader payload() throws IOException {
    return file.reader(offset + HEADER_BYTES, size - HEADER_BYTES);
  }

  private static boolean hasItsPayload(FileWindow file, long offset, RecordFormat.Header header)
      throws IOException {
    return header.size() <= file.size() - offset
        && header.checksum() == file.checksum(offset + HEADER_BYTES, offset + header.size());
  }
}

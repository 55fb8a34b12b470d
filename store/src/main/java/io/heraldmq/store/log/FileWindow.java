package io.heraldmq.store.log;

import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import java.io.IOException;
import java.util.zip.CRC32C;

/**
 * Reads a file of any length through one small buffer. Offsets are the file's, and must lie within
 * the size that it had at first. Its caller closes the file.
 */
public final class FileWindow {
  // Few reads, and each is still in the processor's cache when its checksums are taken.
  static final int BYTES = 128 << 10;

  private final DiskFile file;
  private final long size;
  private final byte[] bytes;
  private final CRC32C crc = new CRC32C();
  private long start;
  private long end;

  public FileWindow(DiskFile file) throws IOException {
    this.file = file;
    size = file.size();
    bytes = new byte[(int) Math.min(BYTES, size)];
  }

  /** Where the zeros at the file's end begin, but no earlier than the given offset. */
  public long endBeforeZeros(long from) throws IOException {
    for (long to = size; to > from; to = start) {
      moveTo(Math.max(from, to - bytes.length));
      for (int at = (int) (to - start); at > 0; at--) {
        if (bytes[at - 1] != 0) {
          return start + at;
        }
      }
    }
    return from;
  }

  long size() {
    return size;
  }

  /** The first offset in the range that holds no zero, or else its end. */
  long skipZeros(long from, long to) throws IOException {
    for (long offset = from; offset < to; offset = end) {
      int at = cover(offset, 1);
      for (int last = (int) (Math.min(to, end) - start); at < last; at++) {
        if (bytes[at] != 0) {
          return start + at;
        }
      }
    }
    return to;
  }

  int checksum(long from, long to) throws IOException {
    crc.reset();
    for (long offset = from; offset < to; offset = end) {
      int at = cover(offset, 1);
      crc.update(bytes, at, (int) (Math.min(to, end) - offset));
    }
    return (int) crc.getValue();
  }

  RecordFormat.Header header(long offset, long position) throws IOException {
    return RecordFormat.Header.read(bytes, cover(offset, RecordFormat.HEADER_BYTES), position);
  }

  /** Big-endian. */
  long longAt(long offset) throws IOException {
    int at = cover(offset, Long.BYTES);
    long value = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      value = (value << Byte.SIZE) | Byte.toUnsignedLong(bytes[at + i]);
    }
    return value;
  }

  /** Good until the next call. Only this allocates, so the length must be one that is trusted. */
  ByteReader reader(long offset, int length) throws IOException {
    if (length <= bytes.length) {
      return new ByteReader(bytes, cover(offset, length), length);
    }
    byte[] whole = new byte[length];
    file.read(offset, whole);
    return new ByteReader(whole);
  }

  /** It stops at the file's end. */
  void copy(long from, long to, DiskFile target, long targetOffset) throws IOException {
    long last = Math.min(to, size);
    for (long offset = from; offset < last; offset += bytes.length) {
      moveTo(offset);
      target.write(
          targetOffset + offset - from, bytes, (int) Math.min(bytes.length, last - offset));
    }
  }

  /** Returns where in the buffer these bytes are. */
  private int cover(long offset, int length) throws IOException {
    if (offset < start || offset + length > end) {
      moveTo(offset);
    }
    return (int) (offset - start);
  }

  private void moveTo(long offset) throws IOException {
    file.read(offset, bytes);
    start = offset;
    end = offset + bytes.length;
  }
}

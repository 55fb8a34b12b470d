package io.heraldmq.store.log;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.MalformedBytesException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads records for one job on one thread. It holds one file open, which stays readable even if
 * compaction replaces it meanwhile.
 */
public final class SegmentReader implements Closeable {
  public interface Sink {
    /** The payload is null if the record is damaged. */
    void accept(int index, @Nullable ByteReader payload) throws IOException;
  }

  // Before room is made for more, the file is asked for its size.
  private static final int TRUSTED_SIZE_BYTES = 1 << 20;

  private final Segments segments;
  private final RecordFormat format;
  private long openStart;
  private @Nullable DiskFile file;
  private @Nullable SparseFile sparse;

  SegmentReader(Segments segments, RecordFormat format) {
    this.segments = segments;
    this.format = format;
  }

  /** Reads and decodes a record without which the state is in doubt. */
  public <T> T require(Extent record, Function<ByteReader, T> decoder) throws IOException {
    try {
      return decoder.apply(require(record));
    } catch (MalformedBytesException e) {
      throw new StoreDamagedException(segments.describe(record.position()), e);
    }
  }

  private ByteReader require(Extent record) throws IOException {
    byte[] bytes = bytes(record);
    if (format.intactSize(bytes, 0, record.position()) != record.size()) {
      throw new StoreDamagedException(segments.describe(record.position()) + " is damaged.");
    }
    return RecordFormat.payload(bytes, 0, record.size());
  }

  /** Reads records in the given order, with one transfer for each run that adjoins. */
  public void readAll(List<Extent> records, Sink sink) throws IOException {
    for (int first = 0, end; first < records.size(); first = end) {
      long start = records.get(first).position();
      Segments.Segment segment = segments.holding(start);
      end = first + 1;
      while (end < records.size()
          && records.get(end).position() == records.get(end - 1).end()
          && records.get(end).position() < segment.end()) {
        end++;
      }
      byte[] bytes = bytes(new Extent(start, (int) (records.get(end - 1).end() - start)));
      for (int index = first; index < end; index++) {
        Extent record = records.get(index);
        int at = (int) (record.position() - start);
        boolean intact = format.intactSize(bytes, at, record.position()) == record.size();
        try {
          sink.accept(index, intact ? RecordFormat.payload(bytes, at, record.size()) : null);
        } catch (MalformedBytesException e) {
          throw new StoreDamagedException(segments.describe(record.position()), e);
        }
      }
    }
  }

  /** The bytes as they are, unchecked. */
  public byte[] bytes(Extent extent) throws IOException {
    DiskFile source = open(extent.position());
    long position = extent.position();
    if (extent.size() < 0
        || (extent.size() > TRUSTED_SIZE_BYTES && extent.size() > source.size())) {
      throw new StoreDamagedException(segments.describe(position) + " is cut short.");
    }
    byte[] bytes = new byte[extent.size()];
    source.read(sparse == null ? position - openStart : sparse.offsetOf(position), bytes);
    return bytes;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
      file = null;
      sparse = null;
    }
  }

  private DiskFile open(long position) throws IOException {
    Segments.Segment segment = segments.holding(position);
    if (file != null && openStart == segment.start()) {
      return file;
    }
    close();
    openStart = segment.start();
    Disk disk = segments.disk();
    if (!segment.sparse()) {
      try {
        file = disk.read(segments.name(segment));
        return file;
      } catch (NoSuchFileException gone) {
        segment = segments.holding(position);
        if (!segment.sparse()) {
          throw gone;
        }
      }
    }
    String name = segments.name(segment);
    DiskFile opened = disk.read(name);
    file = opened;
    sparse = SparseFile.read(opened, disk.describe(name));
    return opened;
  }
}

package io.heraldmq.store.log;

import io.heraldmq.message.Message;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.MessageFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Gives records their positions and gathers them in memory. Owner thread only. */
public final class Appender {
  private static final int LARGEST_CHUNK_BYTES = 256 << 10;
  private static final int MOST_SPARE_CHUNKS = 8;

  private final RecordFormat format;
  private final long segmentBytes;
  private final int chunkBytes;
  private final ArrayDeque<ByteWriter> spares = new ArrayDeque<>();
  private List<Chunk> chunks = new ArrayList<>();
  private long segmentStart;
  private long position;
  private long gatheredFrom;
  private long writtenTo;

  /** The first record begins a new segment. */
  public Appender(Segments segments, long position, long segmentBytes) {
    format = segments.format();
    this.segmentBytes = segmentBytes;
    chunkBytes = (int) Math.min(LARGEST_CHUNK_BYTES, segmentBytes);
    startAt(position);
  }

  void startAt(long start) {
    position = start;
    segmentStart = start;
    gatheredFrom = start;
    writtenTo = start;
  }

  /** Ends a segment that has records, and skips a position so that it lies wholly in the past. */
  public void endSegment() {
    if (position > segmentStart && unwrittenBytes() == 0) {
      startAt(position + 1);
    }
  }

  public Extent append(Message message) {
    ByteWriter out = room(message.footprintBytes());
    int at = begin(out);
    MessageFormat.write(out, message);
    return end(out, at, false);
  }

  /** Appends a record that is not a message. */
  public Extent append(ByteWriter... parts) {
    int size = RecordFormat.HEADER_BYTES;
    for (ByteWriter part : parts) {
      size += part.size();
    }
    ByteWriter out = room(size);
    int at = begin(out);
    for (ByteWriter part : parts) {
      out.raw(part.array(), part.size());
    }
    return end(out, at, true);
  }

  /** Where the next record goes. */
  public long position() {
    return position;
  }

  public long gatheredBytes() {
    return position - gatheredFrom;
  }

  /** Those gathered, and those taken but not yet reported as written. */
  public long unwrittenBytes() {
    return position - writtenTo;
  }

  public List<Chunk> take() {
    List<Chunk> taken = chunks;
    chunks = new ArrayList<>();
    gatheredFrom = position;
    return taken;
  }

  public void onWritten(List<Chunk> written) {
    for (Chunk chunk : written) {
      ByteWriter bytes = chunk.bytes();
      writtenTo += bytes.size();
      if (bytes.capacity() == chunkBytes && spares.size() < MOST_SPARE_CHUNKS) {
        bytes.clear();
        spares.push(bytes);
      }
    }
  }

  private ByteWriter room(int expectedBytes) {
    if (position - segmentStart >= segmentBytes) {
      segmentStart = position;
    } else if (!chunks.isEmpty()) {
      ByteWriter last = chunks.get(chunks.size() - 1).bytes();
      if (last.capacity() - last.size() >= expectedBytes) {
        return last;
      }
    }
    ByteWriter fresh =
        expectedBytes > chunkBytes || spares.isEmpty()
            ? new ByteWriter(Math.max(expectedBytes, chunkBytes))
            : spares.pop();
    chunks.add(new Chunk(segmentStart, position, fresh));
    return fresh;
  }

  private static int begin(ByteWriter out) {
    int at = out.size();
    out.skip(RecordFormat.HEADER_BYTES);
    return at;
  }

  private Extent end(ByteWriter out, int at, boolean state) {
    var record = new Extent(position, out.size() - at);
    format.seal(out.array(), at, record.size(), position, state);
    position = record.end();
    return record;
  }
}

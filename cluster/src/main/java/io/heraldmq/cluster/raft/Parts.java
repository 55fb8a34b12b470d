package io.heraldmq.cluster.raft;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.log.Batch;
import io.heraldmq.store.log.Chunk;
import io.heraldmq.store.log.Extent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Turns a batch into Raft entries, which Ratis limits in size, and back. An entry is the format,
 * the run of the engine that wrote it, its offset in the batch and the batch's size, and then its
 * bytes.
 */
final class Parts {
  static final int PART_BYTES = 1 << 20;
  private static final byte FORMAT = 1;
  private static final int HEADER_BYTES = 1 + Long.BYTES + 2 * Integer.BYTES;

  private long run;
  private ByteString gathered = ByteString.EMPTY;

  /** They share nothing with the batch, whose buffers will be used again. */
  static List<ByteString> of(long run, Batch batch) {
    var out = new ByteWriter().number(batch.number()).number(batch.stateBytes());
    List<Extent> held = batch.checkpoint();
    out.flag(held != null);
    if (held != null) {
      out.number(held.size());
      held.forEach(body -> out.number(body.position()).number(body.size()));
    }
    out.number(batch.chunks().size());
    ByteString records = ByteString.EMPTY;
    for (Chunk chunk : batch.chunks()) {
      out.number(chunk.segmentStart()).number(chunk.position()).number(chunk.bytes().size());
      records = records.concat(ByteString.copyFrom(chunk.bytes().array(), 0, chunk.bytes().size()));
    }
    ByteString whole =
        ByteString.copyFrom(ByteBuffer.allocate(Integer.BYTES).putInt(out.size()).flip())
            .concat(ByteString.copyFrom(out.array(), 0, out.size()))
            .concat(records);

    List<ByteString> entries = new ArrayList<>();
    for (int at = 0; at < whole.size(); at += PART_BYTES) {
      ByteBuffer header =
          ByteBuffer.allocate(HEADER_BYTES)
              .put(FORMAT)
              .putLong(run)
              .putInt(at)
              .putInt(whole.size());
      ByteString part = whole.substring(at, Math.min(whole.size(), at + PART_BYTES));
      entries.add(ByteString.copyFrom(header.flip()).concat(part));
    }
    return entries;
  }

  /** Takes the log's next entry. Returns a batch's bytes if this is its last part. */
  @Nullable ByteString add(ByteString entry) throws IOException {
    ByteBuffer header = entry.substring(0, HEADER_BYTES).asReadOnlyByteBuffer();
    if (header.get() != FORMAT) {
      throw new IOException("The Raft log has an entry of a newer Herald. Upgrade this node.");
    }
    long writer = header.getLong();
    int offset = header.getInt();
    int size = header.getInt();
    if (offset == 0) {
      run = writer;
      gathered = ByteString.EMPTY;
    } else if (writer != run || offset != gathered.size()) {
      // The rest of a batch that another engine's has overtaken.
      return null;
    }
    gathered = gathered.concat(entry.substring(HEADER_BYTES));
    if (gathered.size() < size) {
      return null;
    }
    ByteString whole = gathered;
    gathered = ByteString.EMPTY;
    return whole;
  }

  boolean isInsideBatch() {
    return !gathered.isEmpty();
  }

  /** Whose batch {@link #add} returned last. */
  long run() {
    return run;
  }

  static Batch read(ByteString whole) {
    int at = Integer.BYTES + whole.substring(0, Integer.BYTES).asReadOnlyByteBuffer().getInt();
    var in = new ByteReader(whole.substring(Integer.BYTES, at).toByteArray());
    long number = in.number();
    int stateBytes = in.smallNumber();
    List<Extent> held = null;
    if (in.flag()) {
      held = new ArrayList<>();
      for (int left = in.smallNumber(); left > 0; left--) {
        held.add(new Extent(in.number(), in.smallNumber()));
      }
    }
    List<Chunk> chunks = new ArrayList<>();
    for (int left = in.smallNumber(); left > 0; left--) {
      long segmentStart = in.number();
      long position = in.number();
      int size = in.smallNumber();
      var bytes = new ByteWriter(size);
      bytes.skip(size);
      whole.substring(at, at + size).copyTo(bytes.array(), 0);
      chunks.add(new Chunk(segmentStart, position, bytes));
      at += size;
    }
    return new Batch(number, chunks, stateBytes, held);
  }
}

package io.heraldmq.store.log;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whole records that end in one state record, and count whole or not at all.
 *
 * @param stateBytes the size of that last record
 * @param checkpoint set if a checkpoint is taken after this batch: the messages that no backlog has
 *     yet but that it must keep
 */
public record Batch(
    long number, List<Chunk> chunks, int stateBytes, @Nullable List<Extent> checkpoint) {

  /** The journal position after it. */
  public long end() {
    Chunk last = chunks.get(chunks.size() - 1);
    return last.position() + last.bytes().size();
  }

  public ByteReader operations() {
    ByteWriter last = chunks.get(chunks.size() - 1).bytes();
    ByteReader in = RecordFormat.payload(last.array(), last.size() - stateBytes, stateBytes);
    in.number();
    in.number();
    return in;
  }
}

package io.heraldmq.store.log;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.Iterator;

/**
 * The batches that a scan of the journal found, in order. There may be one for each message since
 * the checkpoint, so each is packed into a few bytes.
 */
final class FoundBatches implements Iterable<FoundBatches.Found> {
  static final long NO_DAMAGE = Long.MAX_VALUE;

  /** An intact state record, and the damage between it and the one before. */
  record Found(long number, Extent state, long firstDamage, boolean mayBeTorn) {}

  private final ByteWriter packed = new ByteWriter();
  private long lastNumber;
  private long lastEnd;

  void add(Found batch) {
    packed
        .signed(batch.number() - lastNumber)
        .number(batch.state().position() - lastEnd)
        .number(batch.state().size())
        .number(NO_DAMAGE - batch.firstDamage())
        .flag(batch.mayBeTorn());
    lastNumber = batch.number();
    lastEnd = batch.state().end();
  }

  @Override
  public Iterator<Found> iterator() {
    var in = new ByteReader(packed.array(), 0, packed.size());
    return new Iterator<>() {
      private long number;
      private long end;

      @Override
      public boolean hasNext() {
        return in.hasMore();
      }

      @Override
      public Found next() {
        number += in.signed();
        var state = new Extent(end + in.number(), in.smallNumber());
        end = state.end();
        return new Found(number, state, NO_DAMAGE - in.number(), in.flag());
      }
    };
  }
}

package io.heraldmq.store;

import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.Segments;
import java.util.List;

/**
 * What was live when a checkpoint was taken. Nothing before its ends is needed unless it says so.
 *
 * @param held messages of open transactions, by signed locator
 */
record Snapshot(Ends ends, List<PageSummary> pages, List<Extent> held) {
  /** The last batch covered, and how far each series of segments had got. */
  record Ends(long batch, long journal, long index, long spill) {
    static final Ends EMPTY =
        new Ends(0, Segments.FIRST_POSITION, Segments.FIRST_POSITION, Segments.FIRST_POSITION);
  }
}

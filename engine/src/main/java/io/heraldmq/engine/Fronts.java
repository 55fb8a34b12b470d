package io.heraldmq.engine;

import io.heraldmq.store.Cursor;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Learns when the messages at the front of some backlogs arrived, which the index does not say. It
 * reads only where the front has changed since the last look.
 */
final class Fronts extends Scan {
  final CompletableFuture<Boolean> done = new CompletableFuture<>();
  private final Iterator<Dispatcher> backlogs;
  private @Nullable Dispatcher current;
  private long mark;
  private long earliestMillis;

  Fronts(Core core, List<Dispatcher> backlogs) {
    super(core);
    this.backlogs = backlogs.iterator();
  }

  /** Null if it has never been looked at. */
  static @Nullable Long ageMillis(Dispatcher dispatcher, long nowMillis) {
    if (dispatcher.backlog.size() == 0) {
      return 0L;
    }
    long arrivedMillis = dispatcher.frontArrivedMillis;
    return arrivedMillis == 0 ? null : Long.valueOf(Math.max(0, nowMillis - arrivedMillis));
  }

  @Override
  @Nullable Cursor nextCursor() {
    if (current != null) {
      current.frontMark = mark;
      current.frontArrivedMillis = earliestMillis;
    }
    while (backlogs.hasNext()) {
      current = backlogs.next();
      mark = current.backlog.frontMark();
      earliestMillis = 0;
      if (mark != current.frontMark) {
        return current.backlog.browsingCursor();
      }
    }
    return null;
  }

  @Override
  void visit(Cursor at) {
    long arrivedMillis = at.message().brokerInTime();
    earliestMillis = earliestMillis == 0 ? arrivedMillis : Math.min(earliestMillis, arrivedMillis);
    at.startAt(at.lane() - 1, 0);
  }

  @Override
  void finish(boolean complete) {
    done.complete(complete);
  }
}

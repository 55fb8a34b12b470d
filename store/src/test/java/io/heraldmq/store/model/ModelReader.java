package io.heraldmq.store.model;

import io.heraldmq.store.Backlog;
import io.heraldmq.store.Cursor;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A cursor that stays open, and what it should find next. */
final class ModelReader {
  enum Kind {
    HIGHEST_FIRST,
    LOWEST_FIRST,
    BROWSING,
    FOLLOWING
  }

  final Cursor cursor;
  final Set<ModelEntry> skipped = new HashSet<>();
  boolean loading;

  private final Kind kind;
  private final long arrivalsAtStart;

  ModelReader(Kind kind, Backlog backlog, long arrivals) {
    this.kind = kind;
    arrivalsAtStart = arrivals;
    cursor =
        switch (kind) {
          case HIGHEST_FIRST -> backlog.cursor();
          case LOWEST_FIRST -> backlog.cursorFromLowest();
          case BROWSING -> backlog.browsingCursor();
          case FOLLOWING -> backlog.followingCursor();
        };
  }

  boolean takes() {
    return kind == Kind.HIGHEST_FIRST || kind == Kind.LOWEST_FIRST;
  }

  /** Null at the end. The entries are in order of arrival. */
  ModelEntry next(List<ModelEntry> entries) {
    ModelEntry best = null;
    for (ModelEntry entry : entries) {
      if ((best == null || isBefore(entry, best)) && sees(entry)) {
        best = entry;
      }
    }
    return best;
  }

  private boolean isBefore(ModelEntry later, ModelEntry earlier) {
    return kind == Kind.LOWEST_FIRST
        ? later.lane() < earlier.lane()
        : later.lane() > earlier.lane();
  }

  private boolean sees(ModelEntry entry) {
    boolean inView =
        takes() ? entry.taken == null : kind == Kind.FOLLOWING || entry.arrival < arrivalsAtStart;
    return inView && !skipped.contains(entry);
  }
}

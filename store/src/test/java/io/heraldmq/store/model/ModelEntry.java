package io.heraldmq.store.model;

import io.heraldmq.store.Entry;
import io.heraldmq.store.Placement;

/** What an entry should be. */
final class ModelEntry {
  /**
   * Whether a crash counts as a failure. A mark made ahead ends with its page, so may not reach.
   */
  enum Mark {
    NO,
    MAYBE,
    YES
  }

  /** A durable entry as a batch left it. */
  record Saved(long number, int contentBytes, Placement placement, int failures, Mark mark) {}

  final long number;
  final int contentBytes;
  final Placement placement;
  final boolean durable;

  /** Rises within a backlog. */
  final long arrival;

  int failures;
  Mark mark = Mark.NO;

  /** The batch that added it, if it is durable. */
  long batch;

  /** Null while it waits. */
  Entry taken;

  boolean removed;

  ModelEntry(long number, int contentBytes, Placement placement, boolean durable, long arrival) {
    this.number = number;
    this.contentBytes = contentBytes;
    this.placement = placement;
    this.durable = durable;
    this.arrival = arrival;
  }

  int lane() {
    return placement.lane();
  }

  Saved save() {
    return new Saved(number, contentBytes, placement, failures, mark);
  }

  @Override
  public String toString() {
    return save().toString();
  }
}

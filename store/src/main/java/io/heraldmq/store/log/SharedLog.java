package io.heraldmq.store.log;

/**
 * A log that several machines agree on. It must write each batch to the journal's files before it
 * reports it done, and sync them if a checkpoint follows that batch.
 */
public interface SharedLog extends Log {
  /** Called once, while the store is being opened. */
  void writeThrough(SegmentWriter journalFiles);
}

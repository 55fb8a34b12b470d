package io.heraldmq.store.log;

import java.util.List;

/**
 * Where batches become durable. A batch is whole chunks that end in one state record, and counts
 * whole or not at all. The local journal is one such log; a replicated one would be another.
 */
public interface Log {
  /**
   * Takes the next batch. Called on the owner thread, and not again until {@code done} has run
   * there, which may be before this returns. After a failure it never runs.
   *
   * @param commit whether this batch and all before it must be durable before {@code done}
   */
  void append(List<Chunk> batch, boolean commit, Runnable done);
}

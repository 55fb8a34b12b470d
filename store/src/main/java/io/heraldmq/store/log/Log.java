package io.heraldmq.store.log;

/** Where batches become durable: this machine's disk, or a {@link SharedLog}. */
public interface Log {
  /**
   * Takes the next batch. Called on the owner thread, and not again until {@code done} has run
   * there, which may be before this returns. After a failure it never runs.
   *
   * @param commit whether this batch and all before it must be durable before {@code done}
   */
  void append(Batch batch, boolean commit, Runnable done);
}

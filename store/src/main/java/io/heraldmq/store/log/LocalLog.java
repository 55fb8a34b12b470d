package io.heraldmq.store.log;

import java.util.List;

/** The log on this machine's disk. */
public final class LocalLog implements Log {
  private final SegmentWriter writer;
  private final Worker worker;

  public LocalLog(SegmentWriter writer, Worker worker) {
    this.writer = writer;
    this.worker = worker;
  }

  @Override
  public void append(List<Chunk> batch, boolean commit, Runnable done) {
    worker.run(
        () -> {
          writer.write(batch);
          if (commit) {
            writer.sync();
          }
        },
        done);
  }
}

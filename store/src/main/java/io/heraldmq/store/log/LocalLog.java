package io.heraldmq.store.log;

import java.util.List;

/** The log on this machine's disk. */
public final class LocalLog implements Log {
  private static final int SMALL_BYTES = 256 << 10;

  private final SegmentWriter writer;
  private final Worker worker;
  private final Worker smallCommits;

  public LocalLog(SegmentWriter writer, Worker worker, Worker smallCommits) {
    this.writer = writer;
    this.worker = worker;
    this.smallCommits = smallCommits;
  }

  @Override
  public void append(Batch batch, boolean commit, Runnable done) {
    List<Chunk> chunks = batch.chunks();
    boolean small = chunks.size() == 1 && chunks.get(0).bytes().size() <= SMALL_BYTES;
    (commit && small ? smallCommits : worker)
        .run(
            () -> {
              writer.write(chunks);
              if (commit) {
                writer.sync();
              }
            },
            done);
  }
}

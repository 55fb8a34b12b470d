package io.heraldmq.store.log;

import java.util.List;

/** The log on this machine's disk. */
public final class LocalLog implements Log {
  private static final int SMALL_BYTES = 256 << 10;

  // Padding is written twice, so it pays only if it spares this many syncs from growing the file.
  private static final int LEAST_COMMITS_PER_PADDING = 16;

  private final SegmentWriter writer;
  private final int paddingBytes;
  private final Worker worker;
  private final Worker smallCommits;
  private long tinyCommitsInARow;

  public LocalLog(SegmentWriter writer, Worker worker, Worker smallCommits, long segmentBytes) {
    this.writer = writer;
    paddingBytes = (int) Math.min(Segments.MOST_PADDING_BYTES, segmentBytes / 4);
    this.worker = worker;
    this.smallCommits = smallCommits;
  }

  @Override
  public void append(Batch batch, boolean commit, Runnable done) {
    List<Chunk> chunks = batch.chunks();
    int bytes = chunks.size() == 1 ? chunks.get(0).bytes().size() : Integer.MAX_VALUE;
    if (bytes > paddingBytes / LEAST_COMMITS_PER_PADDING) {
      tinyCommitsInARow = 0;
    } else if (commit) {
      tinyCommitsInARow++;
    }
    boolean pad = tinyCommitsInARow >= LEAST_COMMITS_PER_PADDING;
    (commit && bytes <= SMALL_BYTES ? smallCommits : worker)
        .run(
            () -> {
              writer.write(chunks);
              if (commit) {
                if (pad) {
                  writer.pad(paddingBytes);
                }
                writer.sync();
              }
            },
            done);
  }
}

package io.heraldmq.cluster.raft;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.log.Batch;
import io.heraldmq.store.log.SegmentWriter;
import io.heraldmq.store.log.SharedLog;
import java.security.SecureRandom;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** The log of one engine, for as long as this node leads its group. */
public final class EngineLog implements SharedLog {
  private record Pending(Batch batch, Runnable done) {}

  /** Tells this engine's batches from those of any other. */
  final long run = new SecureRandom().nextLong();

  private final Function<ByteString, CompletableFuture<?>> raft;
  private final Executor submitter;
  private final Executor engineThread;
  private final Runnable onLost;
  private volatile @Nullable Pending pending;
  private volatile boolean lost;
  private @Nullable SegmentWriter journalFiles;

  /**
   * @param raft commits and applies an entry; it may block, and so runs on the submitter
   * @param onLost told, on any thread, that no more of this engine's batches will count
   */
  public EngineLog(
      Function<ByteString, CompletableFuture<?>> raft,
      Executor submitter,
      Executor engineThread,
      Runnable onLost) {
    this.raft = raft;
    this.submitter = submitter;
    this.engineThread = engineThread;
    this.onLost = onLost;
  }

  @Override
  public void writeThrough(SegmentWriter files) {
    journalFiles = files;
  }

  @Override
  public void append(Batch batch, boolean commit, Runnable done) {
    var next = new Pending(batch, done);
    pending = next;
    submitter.execute(() -> submit(next, Parts.of(run, batch).iterator()));
  }

  public boolean isLost() {
    return lost;
  }

  public void lose() {
    if (!lost) {
      lost = true;
      onLost.run();
    }
  }

  SegmentWriter journalFiles() {
    return requireNonNull(journalFiles);
  }

  Batch pendingBatch() {
    return requireNonNull(pending).batch();
  }

  /** The pending batch is committed, and in the journal's files. */
  void onWritten() {
    Runnable done = requireNonNull(pending).done();
    pending = null;
    engineThread.execute(
        () -> {
          if (!lost) {
            done.run();
          }
        });
  }

  /** One part at a time, since Ratis keeps no order among requests that overlap. */
  @SuppressWarnings("ReferenceEquality")
  private void submit(Pending batch, Iterator<ByteString> parts) {
    if (lost) {
      return;
    }
    var unused =
        raft.apply(parts.next())
            .whenComplete(
                (reply, failure) -> {
                  if (failure == null && parts.hasNext()) {
                    submitter.execute(() -> submit(batch, parts));
                  } else if (pending == batch) {
                    lose();
                  }
                });
  }
}

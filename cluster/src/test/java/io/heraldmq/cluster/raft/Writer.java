package io.heraldmq.cluster.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.store.Body;
import io.heraldmq.store.Store;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.StoreListener;
import io.heraldmq.store.StoreThreads;
import io.heraldmq.store.log.Batch;
import io.heraldmq.store.log.SegmentWriter;
import io.heraldmq.store.log.SharedLog;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** An engine's store whose batches go nowhere until a test takes them. */
final class Writer implements SharedLog, StoreListener {
  private final long run;
  private final Store store;
  private Batch last;

  Writer(GroupFolder folder, long run) throws IOException {
    this.run = run;
    Executor never = task -> {};
    var threads = new StoreThreads(never, never, never, never, never);
    store = new Store(folder.disk(), StoreLimits.NONE, threads, this, this);
  }

  List<ByteString> put(String key, int bytes) {
    store.put(key, "x".repeat(bytes).getBytes(UTF_8));
    store.hurry(store.latestBatch());
    store.flush();
    return Parts.of(run, last);
  }

  @Override
  public void append(Batch batch, boolean commit, Runnable done) {
    last = batch;
  }

  @Override
  public void writeThrough(SegmentWriter journalFiles) {}

  @Override
  public void onProgress() {}

  @Override
  public void onFailure(Throwable cause) {
    throw new AssertionError(cause);
  }

  @Override
  public Stream<Body> heldBodies() {
    return Stream.empty();
  }
}

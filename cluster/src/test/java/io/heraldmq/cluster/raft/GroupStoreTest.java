package io.heraldmq.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.store.Body;
import io.heraldmq.store.Store;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.StoreListener;
import io.heraldmq.store.StoreThreads;
import io.heraldmq.store.log.Batch;
import io.heraldmq.store.log.SegmentWriter;
import io.heraldmq.store.log.SharedLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupStoreTest {
  @TempDir Path leaderHome;
  @TempDir Path followerHome;
  private GroupFolder folder;
  private GroupStore follower;
  private long index;

  /** An engine's store whose batches go nowhere until a test takes them. */
  private final class Writer implements SharedLog, StoreListener {
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final long run;
    private final Store store;
    private Batch last;

    Writer(long run) throws IOException {
      this.run = run;
      Executor later = tasks::add;
      var threads = new StoreThreads(later, later, later, later, later);
      store =
          new Store(new GroupFolder(leaderHome, 0).disk(), StoreLimits.NONE, threads, this, this);
    }

    List<ByteString> put(String key, int bytes) {
      store.put(key, new byte[bytes]);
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

  @BeforeEach
  void copyAnEmptyStore() throws IOException {
    var origin = new GroupFolder(leaderHome, 0);
    origin.found(List.of(), StoreLimits.NONE);
    var leader = new GroupStore(origin, StoreLimits.NONE);
    leader.open();
    var transfers = new Transfers(leader);
    folder = new GroupFolder(followerHome, 0);
    Transfer.fetch("b", transfers::answer, folder);
    transfers.close();
    leader.close();
    follower = new GroupStore(folder, StoreLimits.NONE);
    follower.open();
  }

  @Test
  void ofTwoEnginesBatchesWithOneNumberOnlyTheFirstCounts() throws IOException {
    apply(new Writer(1).put("first", 10));
    apply(new Writer(2).put("second", 10));

    assertThat(keys()).containsExactly("first");
  }

  @Test
  void aLargeBatchThatAnotherOvertakesLeavesNothing() throws IOException {
    List<ByteString> old = new Writer(1).put("old", 3 * Parts.PART_BYTES);
    List<ByteString> fresh = new Writer(2).put("fresh", 2 * Parts.PART_BYTES);

    apply(old.subList(0, 1));
    apply(fresh.subList(0, 1));
    apply(old.subList(1, old.size()));
    apply(fresh.subList(1, fresh.size()));

    assertThat(keys()).containsExactly("fresh");
  }

  @Test
  void aRestartDropsWhatWasNotSyncedAndTakesItFromTheLogAgain() throws IOException {
    List<ByteString> entries = new Writer(1).put("key", 10);
    apply(entries);

    follower.open();
    assertThat(keys()).isEmpty();

    follower.open();
    apply(entries);
    assertThat(keys()).containsExactly("key");
  }

  @Test
  void aNodeThatBeginsItsCopyAgainFreesTheFilesAndTheLogOfTheFirst() throws IOException {
    var transfers = new Transfers(follower);
    var elsewhere = new GroupFolder(leaderHome, 1);
    Transfer.fetch("c", transfers::answer, elsewhere);
    apply(new Writer(1).put("key", 10));
    Transfer.fetch("d", transfers::answer, elsewhere);
    assertThat(transfers.oldestIndex()).isEqualTo(Mark.NO_INDEX);

    Transfer.fetch("c", transfers::answer, elsewhere);

    assertThat(transfers.oldestIndex()).isEqualTo(index);
    transfers.close();
    follower.close();
  }

  private void apply(List<ByteString> entries) throws IOException {
    for (ByteString entry : entries) {
      follower.apply(TermIndex.valueOf(1, ++index), entry);
    }
  }

  private Set<String> keys() throws IOException {
    follower.close();
    Executor never = task -> {};
    var threads = new StoreThreads(never, never, never, never, never);
    var store = new Store(folder.disk(), StoreLimits.NONE, threads, new Writer(3));
    store.closeFiles();
    return store.catalog().keySet();
  }
}

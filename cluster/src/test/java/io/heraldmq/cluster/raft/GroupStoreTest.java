package io.heraldmq.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.store.Store;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.StoreThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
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
    apply(writer(1).put("first", 10));
    apply(writer(2).put("second", 10));

    assertThat(keys()).containsExactly("first");
  }

  @Test
  void aLargeBatchThatAnotherOvertakesLeavesNothing() throws IOException {
    List<ByteString> old = writer(1).put("old", 3 * Parts.PART_BYTES);
    List<ByteString> fresh = writer(2).put("fresh", 2 * Parts.PART_BYTES);

    apply(old.subList(0, 1));
    apply(fresh.subList(0, 1));
    apply(old.subList(1, old.size()));
    apply(fresh.subList(1, fresh.size()));

    assertThat(keys()).containsExactly("fresh");
  }

  @Test
  void aRestartDropsWhatWasNotSyncedAndTakesItFromTheLogAgain() throws IOException {
    List<ByteString> entries = writer(1).put("key", 10);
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
    apply(writer(1).put("key", 10));
    Transfer.fetch("d", transfers::answer, elsewhere);
    assertThat(transfers.oldestIndex()).isEqualTo(Mark.NO_INDEX);

    Transfer.fetch("c", transfers::answer, elsewhere);

    assertThat(transfers.oldestIndex()).isEqualTo(index);
    transfers.close();
    follower.close();
  }

  private Writer writer(long run) throws IOException {
    return new Writer(new GroupFolder(leaderHome, 0), run);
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
    var store = new Store(folder.disk(), StoreLimits.NONE, threads, writer(3));
    store.closeFiles();
    return store.catalog().keySet();
  }
}

package io.heraldmq.cluster.raft;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.heraldmq.server.config.ClusterConfig;
import io.heraldmq.server.config.ClusterConfig.Member;
import io.heraldmq.store.StoreLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.NotificationProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.io.grpc.ManagedChannel;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyChannelBuilder;
import org.apache.ratis.thirdparty.io.grpc.stub.StreamObserver;
import org.apache.ratis.util.ProtoUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One node's Ratis, to which the test speaks as its leaders. It has no vote, and dials nobody. */
class FollowerTest implements GroupMachine.Owner {
  private static final Member SELF = new Member("a", "127.0.0.1", 0);
  private static final RaftGroupId GROUP = RaftGroupId.valueOf(new UUID(1, 0));
  private static final int ENTRY_BYTES = 2_000;

  @TempDir Path home;
  private final CompletableFuture<Mark> copy = new CompletableFuture<>();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private GroupFolder folder;
  private GroupStore store;
  private Raft raft;

  @BeforeEach
  void join() throws IOException {
    folder = new GroupFolder(home, 0);
    folder.found(List.of(), StoreLimits.NONE);
    start();
    raft.add(1, 0, List.of());
  }

  @AfterEach
  void stop() throws IOException {
    raft.close();
  }

  @Test
  void aCopyThatEndsAsTheLeaderChangesIsTaken() throws Exception {
    var voters =
        RaftConfigurationProto.newBuilder()
            .addPeers(
                Raft.peersOf(List.of(new Member("b", "127.0.0.1", 0))).get(0).getRaftPeerProto());
    raft.server.installSnapshot(
        InstallSnapshotRequestProto.newBuilder()
            .setServerRequest(from("b"))
            .setLeaderTerm(1)
            .setLastRaftConfigurationLogEntryProto(
                LogEntryProto.newBuilder().setTerm(1).setConfigurationEntry(voters))
            .setNotification(
                NotificationProto.newBuilder()
                    .setFirstAvailableTermIndex(TermIndex.valueOf(1, 50).toProto()))
            .build());
    Mark empty = Mark.readFrom(folder.disk(), Mark.SYNCED);
    var mark = new Mark(1, 60, empty.batch(), empty.journalEnd());
    var incoming = folder.beginIncoming();
    var origin = new GroupFolder(Files.createDirectory(home.resolve("origin")), 0);
    origin.found(List.of(), StoreLimits.NONE);
    for (String name : origin.disk().list()) {
      Files.copy(origin.path().resolve(name), home.resolve("group-0.incoming").resolve(name));
    }
    mark.seal(incoming);
    copy.complete(mark);
    assertThat(append("c", 2, 61, 1).join().getResult()).isEqualTo(AppendResult.INCONSISTENCY);

    RaftView group = requireNonNull(raft.group(0));
    group.claimCopy();

    await().until(() -> group.appliedIndex() == 60);
    assertThat(append("c", 2, 61, 1).join().getResult()).isEqualTo(AppendResult.SUCCESS);
  }

  @Test
  void itConfirmsOnlyEntriesThatItHas() throws IOException {
    for (int first = 0; first < 40; first += 2) {
      CompletableFuture<AppendEntriesReplyProto> sent = append("b", 1, first, 1);
      AppendEntriesReplyProto resent = append("b", 1, first, 2).join();
      sent.join();

      assertThat(resent.getMatchIndex()).isEqualTo(first + 1);
      assertThat(nextIndex()).isEqualTo(first + 2);
    }
  }

  /** The third entry lies in the sectors from 7 to 11. */
  @ParameterizedTest
  @ValueSource(ints = {7, 9, 11})
  void itStartsAfterAPowerLossToreItsLastWrite(int unwrittenSector) throws IOException {
    Path log = logOfFourEntries();
    byte[] bytes = Arrays.copyOf(Files.readAllBytes(log), 64 << 10);
    int third = 8 + (int) (Files.size(log) - 8) / 2 - 1;
    Arrays.fill(
        bytes, Math.max(third, unwrittenSector * 512), (unwrittenSector + 1) * 512, (byte) 0);
    Files.write(log, bytes);

    start();

    assertThat(nextIndex()).isEqualTo(2);
    assertThat(append("b", 1, 2, 1).join().getResult()).isEqualTo(AppendResult.SUCCESS);
  }

  @Test
  void itDoesNotStartOnALogThatIsDamaged() throws IOException {
    Path log = logOfFourEntries();
    byte[] bytes = Files.readAllBytes(log);
    bytes[ENTRY_BYTES / 2]++;
    Files.write(log, bytes);

    assertThatThrownBy(this::start).hasStackTraceContaining("checksum");
    assertThat(log).hasBinaryContent(bytes);
  }

  /** Sector 0 has the file's header, and 15 the end of the last entry. */
  @ParameterizedTest
  @ValueSource(ints = {0, 15})
  void itDoesNotTakeAnEntryUpToItsMarkForTorn(int lostSector) throws IOException {
    Path log = logOfFourEntries();
    Mark empty = Mark.readFrom(folder.disk(), Mark.SYNCED);
    new Mark(1, 3, empty.batch(), empty.journalEnd()).writeTo(folder.disk(), Mark.SYNCED);
    byte[] bytes = blank(log, lostSector);

    assertThatThrownBy(this::start).hasMessageContaining("which this node had on disk");
    assertThat(log).hasBinaryContent(bytes);
  }

  @Test
  void itDoesNotTakeAnEntryThatItAppliedAfterItsMarkForTorn() throws IOException {
    Path log = logOfOneAppliedEntryAndTwoMore();
    byte[] bytes = blank(log, 2);

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(this::start).hasMessageContaining("lacks entry 0");
    }
    assertThat(log).hasBinaryContent(bytes);
  }

  @Test
  void itStartsAfterATornWriteThatFollowsWhatItApplied() throws IOException {
    blank(logOfOneAppliedEntryAndTwoMore(), 6);

    start();

    assertThat(nextIndex()).isEqualTo(1);
  }

  @Test
  void itDoesNotConfirmAResentEntryThatItFailedToWrite() throws Exception {
    Path logs =
        raft.server.getDivision(GROUP).getRaftStorage().getStorageDir().getCurrentDir().toPath();
    Files.createSymbolicLink(logs.resolve("log_inprogress_0"), home.resolve("no/such/folder"));
    assertThat(append("b", 1, 0, 1)).failsWithin(Duration.ofSeconds(30));
    assertThat(failure).isDone();

    // The next leader's heartbeat ends the wait for the disk.
    var reply = firstReplyOverTheWire(request("b", 1, 0, 1).build(), request("c", 2, 0, 0).build());

    assertThat(reply)
        .failsWithin(Duration.ZERO)
        .withThrowableThat()
        .withMessageContaining("election");
  }

  @Test
  void aNodeThatStopsDoesNotWaitForAGroupThatWillNotClose() throws IOException {
    Path logs = raft.server.getDivision(GROUP).getRaftStorage().getStorageDir().getRoot().toPath();
    var removal =
        new FutureTask<>(
            () -> {
              raft.remove(1, 0);
              return "removed";
            });
    GroupStore lockedForItsClose = store;
    synchronized (lockedForItsClose) {
      new Thread(removal).start();
      raft.giveUpRemovalsIn(Duration.ZERO);

      assertThat(removal)
          .failsWithin(Duration.ofSeconds(30))
          .withThrowableOfType(ExecutionException.class)
          .withMessageContaining("has not closed group 0");
    }
    await().until(() -> !Files.exists(logs));
  }

  @Override
  public void onRoleMayHaveChanged() {}

  @Override
  public CompletableFuture<Mark> fetchFrom(String leader) {
    return copy;
  }

  @Override
  public void onFailure(Throwable cause) {
    failure.complete(cause);
  }

  private void start() throws IOException {
    var config = new ClusterConfig(SELF, List.of(SELF), 1, 3, 60_000, 1 << 20, null, List.of());
    store = new GroupStore(folder, StoreLimits.NONE);
    raft = new Raft(config, home, null, number -> new GroupMachine(store, this));
    raft.start();
  }

  private Path logOfFourEntries() throws IOException {
    append("b", 1, 0, 4).join();
    return closeLog();
  }

  /** The first lies in the sectors from 0 to 4. */
  private Path logOfOneAppliedEntryAndTwoMore() throws IOException {
    ByteString batch = new Writer(folder, 1).put("key", ENTRY_BYTES).get(0);
    var request = request("b", 1, 0, 3).setLeaderCommit(0);
    request
        .getEntriesBuilder(0)
        .getStateMachineLogEntryBuilder()
        .setLogData(batch)
        .setClientId(raft.clientId.toByteString());
    raft.server.appendEntriesAsync(request.build()).join();
    await().until(() -> requireNonNull(raft.group(0)).appliedIndex() == 0);
    return closeLog();
  }

  private static byte[] blank(Path log, int sector) throws IOException {
    byte[] bytes = Arrays.copyOf(Files.readAllBytes(log), 64 << 10);
    Arrays.fill(bytes, sector * 512, (sector + 1) * 512, (byte) 0);
    Files.write(log, bytes);
    return bytes;
  }

  /** It is done when this returns. */
  private CompletableFuture<AppendEntriesReplyProto> firstReplyOverTheWire(
      AppendEntriesRequestProto... requests) {
    int port = raft.server.getServerRpc().getInetSocketAddress().getPort();
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(SELF.host(), port).usePlaintext().build();
    var first = new CompletableFuture<AppendEntriesReplyProto>();
    var replies =
        new StreamObserver<AppendEntriesReplyProto>() {
          @Override
          public void onNext(AppendEntriesReplyProto reply) {
            // A heartbeat's may overtake.
            if (!reply.getIsHearbeat()) {
              first.complete(reply);
            }
          }

          @Override
          public void onError(Throwable cause) {
            first.completeExceptionally(cause);
          }

          @Override
          public void onCompleted() {}
        };
    try {
      var stream = RaftServerProtocolServiceGrpc.newStub(channel).appendEntries(replies);
      Arrays.stream(requests).forEach(stream::onNext);
      await().atMost(Duration.ofSeconds(30)).until(first::isDone);
      return first;
    } finally {
      channel.shutdownNow();
    }
  }

  private Path closeLog() throws IOException {
    raft.close();
    try (Stream<Path> files = Files.walk(home)) {
      return files.filter(file -> file.endsWith("log_inprogress_0")).findFirst().orElseThrow();
    }
  }

  private long nextIndex() throws IOException {
    return raft.server.getDivision(GROUP).getRaftLog().getNextIndex();
  }

  /** None of them is committed, so the store never sees their bytes. */
  private CompletableFuture<AppendEntriesReplyProto> append(
      String leader, long term, long first, int count) throws IOException {
    return raft.server.appendEntriesAsync(request(leader, term, first, count).build());
  }

  private static AppendEntriesRequestProto.Builder request(
      String leader, long term, long first, int count) {
    var request =
        AppendEntriesRequestProto.newBuilder()
            .setServerRequest(from(leader))
            .setLeaderTerm(term)
            .setLeaderCommit(-1)
            .setInitializing(true);
    if (first > 0) {
      request.setPreviousLog(TermIndex.valueOf(1, first - 1).toProto());
    }
    var data =
        StateMachineLogEntryProto.newBuilder()
            .setLogData(ByteString.copyFromUtf8("x".repeat(ENTRY_BYTES)));
    for (long index = first; index < first + count; index++) {
      request.addEntries(
          LogEntryProto.newBuilder().setTerm(term).setIndex(index).setStateMachineLogEntry(data));
    }
    return request;
  }

  private static RaftRpcRequestProto.Builder from(String leader) {
    return RaftRpcRequestProto.newBuilder()
        .setRequestorId(ByteString.copyFromUtf8(leader))
        .setReplyId(ByteString.copyFromUtf8(SELF.name()))
        .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(GROUP));
  }
}

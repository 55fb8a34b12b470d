package io.heraldmq.cluster.raft;

import io.heraldmq.server.config.ClusterConfig;
import io.heraldmq.server.config.ClusterConfig.Member;
import io.heraldmq.store.log.Worker;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.logging.Level;
import javax.net.ssl.TrustManager;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.ExitUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** This node's Ratis server. */
public final class Raft implements Closeable {
  public static final Duration CLOSE_TIME = Duration.ofSeconds(5);

  /** gRPC would print a stack trace for each broken socket. A logger keeps its level while held. */
  private final java.util.logging.Logger grpcLog =
      java.util.logging.Logger.getLogger("org.apache.ratis.thirdparty");

  final RaftServer server;
  final ClientId clientId = ClientId.randomId();

  /** Ratis shows a group before it is fit to be asked anything. */
  private final Map<Integer, RaftView> open = new ConcurrentHashMap<>();

  private final AtomicLong calls = new AtomicLong();
  private final CompletableFuture<Void> removalsGivenUp = new CompletableFuture<>();

  /**
   * @param machines makes the state machine of the group with a number
   */
  public Raft(
      ClusterConfig config,
      Path nodeFolder,
      @Nullable TrustManager peers,
      IntFunction<GroupMachine> machines)
      throws IOException {
    // Or a port that is taken would end the process without a word of ours.
    ExitUtils.disableSystemExit();
    ExitUtils.setTerminateOnUncaughtException(false);
    grpcLog.setLevel(Level.OFF);
    Path folder = nodeFolder.resolve("raft");
    TornWrites.cutIn(folder, nodeFolder);
    var parameters = new Parameters();
    if (config.key() != null) {
      GrpcConfigKeys.TLS.setConf(
          parameters, new GrpcTlsConfig(config.key().manager(), peers, true));
    }
    server =
        RaftServer.newBuilder()
            .setServerId(RaftPeerId.valueOf(config.self().name()))
            .setProperties(RaftSettings.of(config, folder))
            .setParameters(parameters)
            .setOption(RaftStorage.StartupOption.RECOVER)
            .setStateMachineRegistry(id -> machines.apply(numberOf(id.getUuid())))
            .build();
  }

  /** Opens the groups that the folder has, and the port. */
  public void start() throws IOException {
    server.start();
    for (RaftGroupId id : server.getGroupIds()) {
      onOpened(id);
    }
  }

  /** Null unless the group is open. */
  public @Nullable RaftView group(int number) {
    return open.get(number);
  }

  /** With no voters, it waits for a leader to add it. */
  public void add(long clusterId, int number, List<Member> voters) throws IOException {
    RaftGroup group =
        RaftGroup.valueOf(RaftGroupId.valueOf(new UUID(clusterId, number)), peersOf(voters));
    check(
        server.groupManagement(
            GroupManagementRequest.newAdd(clientId, server.getId(), nextCall(), group, true)));
    onOpened(group.getGroupId());
  }

  /** Deletes its log, too. */
  public void remove(long clusterId, int number) throws IOException {
    open.remove(number);
    RaftGroupId id = RaftGroupId.valueOf(new UUID(clusterId, number));
    var request =
        GroupManagementRequest.newRemove(clientId, server.getId(), nextCall(), id, true, false);
    if (!runUnless(removalsGivenUp, () -> check(server.groupManagement(request)))) {
      throw new IOException("Ratis has not closed group " + number);
    }
  }

  /**
   * For a node that is stopping. A removal closes a group, which may hang as {@link #close} may.
   */
  public void giveUpRemovalsIn(Duration time) {
    var unused = removalsGivenUp.completeOnTimeout(null, time.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** With all else closed, Ratis may wait for ever for a request that its log will never end. */
  @Override
  public void close() throws IOException {
    var late =
        new CompletableFuture<Void>()
            .completeOnTimeout(null, CLOSE_TIME.toMillis(), TimeUnit.MILLISECONDS);
    if (!runUnless(late, server::close)) {
      LoggerFactory.getLogger(Raft.class).debug("Left Ratis waiting");
    }
  }

  /** False if it has given up first. The work then goes on, but keeps no process alive. */
  private static boolean runUnless(CompletableFuture<?> givenUp, Worker.Task work)
      throws IOException {
    var done = new CompletableFuture<Void>();
    Runnable task =
        () -> {
          try {
            work.run();
            done.complete(null);
          } catch (IOException | RuntimeException e) {
            done.completeExceptionally(e);
          }
        };
    var thread = new Thread(task, "herald-raft-stop");
    thread.setDaemon(true);
    thread.start();
    try {
      CompletableFuture.anyOf(done, givenUp).join();
    } catch (CompletionException e) {
      throw new IOException(e.getCause());
    }
    return done.isDone() && !done.isCompletedExceptionally();
  }

  long nextCall() {
    return calls.incrementAndGet();
  }

  static List<RaftPeer> peersOf(Collection<Member> members) {
    return members.stream()
        .map(
            each -> RaftPeer.newBuilder().setId(each.name()).setAddress(each.raftAddress()).build())
        .toList();
  }

  static void check(RaftClientReply reply) throws IOException {
    if (!reply.isSuccess()) {
      throw new IOException(String.valueOf(reply.getException()), reply.getException());
    }
  }

  private void onOpened(RaftGroupId id) throws IOException {
    open.put(numberOf(id.getUuid()), new RaftView(this, server.getDivision(id)));
  }

  static int numberOf(UUID groupId) {
    return (int) groupId.getLeastSignificantBits();
  }
}

package io.heraldmq.cluster.shard;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.Shard;
import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Listener;
import io.heraldmq.protocols.openwire.OpenWireOptions;
import io.heraldmq.server.config.ClusterConfig.Sharding;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Three groups without replication, and a router in front of them. */
@SuppressWarnings("FutureReturnValueIgnored") // The promise carries each outcome.
final class LoopbackGroups implements Groups {
  static final int COUNT = 3;
  static final String KILLED = "killed by the test";

  final EngineConfig config;
  final ShardMap map;
  final Traps traps = new Traps();
  final List<Throwable> failures = new CopyOnWriteArrayList<>();
  final AtomicInteger lostReceipts = new AtomicInteger();
  volatile boolean losingReceipts;

  private final Path folder;
  private final AtomicReferenceArray<@Nullable Member> members = new AtomicReferenceArray<>(COUNT);
  private final EngineLoop routerLoop = new EngineLoop(failures::add);
  private final Listener router;

  LoopbackGroups(Path folder, EngineConfig config, Sharding... queues) throws IOException {
    this.folder = folder;
    this.config = config;
    map = new ShardMap(List.of(queues), config);
    for (int group = 0; group < COUNT; group++) {
      start(group);
    }
    router =
        listen(
            routerLoop, new ShardRouter(this, map, OpenWireOptions.DEFAULTS, routerLoop.input()));
    router.serve();
  }

  static Listener listen(EngineLoop loop, Listener.Protocol protocol) throws IOException {
    return new Listener(loop, "tcp", "127.0.0.1", 0, Integer.MAX_VALUE, protocol);
  }

  String url() {
    return router.url();
  }

  Member member(int group) {
    return requireNonNull(members.get(group));
  }

  void start(int group) throws IOException {
    members.set(group, new Member(group, folderOf(group), this));
  }

  Path folderOf(int group) {
    return folder.resolve("group" + group);
  }

  void kill(int group) throws IOException, InterruptedException {
    requireNonNull(members.getAndSet(group, null)).kill();
  }

  /** How many prepared parts and records of decisions there are, in all groups. */
  int unfinishedCount() {
    int count = 0;
    for (int group = 0; group < COUNT; group++) {
      Member member = member(group);
      count +=
          member.call(
              () -> {
                Shard shard = member.engine.newShard();
                List<Object> found = new ArrayList<>(shard.prepared());
                shard.readNotes((key, note) -> found.add(key));
                return found.size();
              });
    }
    return count;
  }

  void stop() throws IOException, InterruptedException {
    routerLoop.shutDown();
    for (int group = 0; group < COUNT; group++) {
      kill(group);
    }
    assertThat(failures).allMatch(failure -> KILLED.equals(failure.getMessage()));
  }

  @Override
  public int count() {
    return COUNT;
  }

  @Override
  public Future<Channel> link(int group, Channel client, ChannelHandler handler) {
    Promise<Channel> promise = client.eventLoop().newPromise();
    connect(group, client, handler, promise);
    return promise;
  }

  @Override
  public CompletableFuture<byte[]> ask(int group, byte[] question) {
    return ask(group, keeper -> keeper.answer(question));
  }

  @Override
  public CompletableFuture<byte[]> deliver(byte[] parcel) {
    return ask(0, keeper -> keeper.take(parcel))
        .thenCompose(
            answer ->
                losingReceipts
                    ? CompletableFuture.failedFuture(
                        new IOException("Lost receipt " + lostReceipts.incrementAndGet()))
                    : CompletableFuture.completedFuture(answer));
  }

  private CompletableFuture<byte[]> ask(
      int group, Function<ShardKeeper, CompletableFuture<byte[]>> question) {
    Member member = members.get(group);
    if (member == null) {
      return CompletableFuture.failedFuture(new IOException("No leader"));
    }
    try {
      return CompletableFuture.supplyAsync(() -> question.apply(member.keeper), member.loop)
          .thenCompose(answer -> answer);
    } catch (RejectedExecutionException killedMeanwhile) {
      return CompletableFuture.failedFuture(killedMeanwhile);
    }
  }

  private void connect(
      int group, Channel client, ChannelHandler handler, Promise<Channel> promise) {
    Member member = members.get(group);
    if (member == null) {
      if (!promise.isDone()) {
        Runnable again = () -> connect(group, client, handler, promise);
        client.eventLoop().schedule(again, 10, TimeUnit.MILLISECONDS);
      }
      return;
    }
    ChannelFuture connected =
        new Bootstrap()
            .group(client.eventLoop())
            .channel(client.getClass())
            .handler(handler)
            .connect("127.0.0.1", member.routed.port());
    connected.addListener(
        done -> {
          if (!done.isSuccess()) {
            promise.tryFailure(done.cause());
          } else if (!promise.trySuccess(connected.channel())) {
            connected.channel().close();
          }
        });
  }
}

package io.heraldmq.cluster;

import static java.util.Objects.requireNonNull;

import io.heraldmq.cluster.members.NodeStatus;
import io.heraldmq.cluster.members.RosterEntry;
import io.heraldmq.cluster.peer.Call;
import io.heraldmq.cluster.shard.ShardMap;
import io.heraldmq.cluster.shard.ShardedQueue;
import io.heraldmq.server.StartException;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ClusterConfig;
import io.heraldmq.store.format.ByteWriter;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How the shard router of one connector, or a group's keeper, reaches the groups. */
@SuppressWarnings("FutureReturnValueIgnored") // Each attempt ends in its promise.
final class ShardLinks implements io.heraldmq.cluster.shard.Groups {
  private final Node node;
  private final int connector;

  ShardLinks(Node node, int connector) {
    this.node = node;
    this.connector = connector;
  }

  /** Null for a cluster of one group. */
  static @Nullable ShardMap mapOf(BrokerConfig config) throws StartException {
    ClusterConfig cluster = requireNonNull(config.cluster());
    List<ShardedQueue> queues =
        cluster.shardings().stream()
            .map(sharding -> new ShardedQueue(sharding.queue(), sharding.shards()))
            .toList();
    try {
      return cluster.groups() == 1 ? null : new ShardMap(queues, config.engine());
    } catch (IllegalArgumentException e) {
      throw new StartException(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public int count() {
    return node.cluster.groups();
  }

  @Override
  public Future<Channel> link(int group, Channel client, ChannelHandler handler) {
    var request =
        new RelayRequest(
            group,
            connector,
            node.config.connectors().get(connector).scheme(),
            node.urls().get(connector),
            RelayRequest.describe(client, true));
    Promise<Channel> result = client.eventLoop().newPromise();
    attempt(request, client, handler, result, System.nanoTime() + node.relays.patienceNanos());
    return result;
  }

  @Override
  public CompletableFuture<byte[]> ask(int group, byte[] question) {
    NodeStatus leader = node.gossip.leaderOf(group);
    RosterEntry entry = leader == null ? null : node.roster.find(leader.name());
    return entry == null
        ? CompletableFuture.failedFuture(new IOException("group " + group + " has no leader"))
        : node.peers.ask(
            entry.member(), Call.SHARD, new ByteWriter().number(group).bytes(question).toBytes());
  }

  private void attempt(
      RelayRequest request,
      Channel client,
      ChannelHandler handler,
      Promise<Channel> result,
      long deadlineNanos) {
    if (result.isDone()) {
      return;
    }
    Future<Channel> link = node.relays.open(request, client, handler);
    link.addListener(
        done -> {
          if (done.isSuccess()) {
            if (!result.trySuccess(link.getNow())) {
              link.getNow().close();
            }
          } else if (System.nanoTime() - deadlineNanos < 0) {
            Runnable again = () -> attempt(request, client, handler, result, deadlineNanos);
            client.eventLoop().schedule(again, Relays.RETRY_MILLIS, TimeUnit.MILLISECONDS);
          } else {
            node.relays.onGaveUp(client, done.cause());
            result.tryFailure(done.cause());
          }
        });
  }
}

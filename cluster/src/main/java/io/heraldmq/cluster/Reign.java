package io.heraldmq.cluster;

import io.heraldmq.cluster.raft.EngineLog;
import io.heraldmq.cluster.shard.ShardKeeper;
import io.heraldmq.cluster.shard.ShardMap;
import io.heraldmq.engine.Snapshots;
import io.heraldmq.engine.view.DestinationView;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.server.Broker;
import io.heraldmq.server.Seat;
import io.heraldmq.server.StartException;
import io.heraldmq.server.config.BrokerConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The broker that runs for as long as this node leads a group in one term. */
final class Reign {
  private static final long DEPTHS_MILLIS = 1_000;

  final long term;
  final Broker broker;

  private final EngineLog log;
  private final CompletableFuture<ShardKeeper> keeper = new CompletableFuture<>();
  private volatile Map<String, Long> depths = Map.of();
  private volatile boolean finishing;

  Reign(Node node, int group, long term, Path folder, EngineLog log) throws StartException {
    this.term = term;
    this.log = log;
    BrokerConfig config = node.config;
    var seat = new Seat(node.loop, folder, log, node.urls(), node.latest, group == 0);
    ShardMap map = node.shardMap;
    broker =
        Broker.lead(
            config,
            seat,
            group == 0 ? node.http : null,
            gateway -> {
              if (map != null) {
                keepShards(node, group, gateway, map);
              }
            });
    var unused =
        broker
            .ended()
            .thenAccept(failure -> failure.ifPresent(reason -> node.fail(new IOException(reason))));
    if (group == 0) {
      node.onLead.accept(broker, config);
    }
  }

  boolean isOpen() {
    return !finishing && !log.isLost();
  }

  Map<String, Long> depths() {
    return depths;
  }

  /** On the loop. */
  CompletableFuture<byte[]> answerShardQuestion(byte[] question) {
    var answer = new CompletableFuture<CompletableFuture<byte[]>>();
    ShardKeeper present = keeper.getNow(null);
    if (present != null) {
      broker.gateway().loop().run(() -> answer.complete(present.answer(question)));
    }
    return answer.getNow(CompletableFuture.failedFuture(new IOException("it keeps no shards now")));
  }

  /** Ends the clients in good order, so that no message comes back flagged without need. */
  void finish(long mostMillis) {
    finishing = true;
    if (!log.isLost()) {
      broker.finish().completeOnTimeout(Optional.empty(), mostMillis, TimeUnit.MILLISECONDS).join();
    }
  }

  /** What it has not committed by now is forgotten. */
  void end() {
    log.lose();
    broker.close();
  }

  private void keepShards(Node node, int group, Gateway gateway, ShardMap map) {
    keeper.complete(new ShardKeeper(gateway.engine(), group, new ShardLinks(node, 0), map));
    Snapshots snapshots = gateway.engine().newSnapshots();
    List<DestinationPattern> sharded =
        node.cluster.shardings().stream()
            .map(sharding -> new DestinationPattern(Destination.queue(sharding.queue())))
            .toList();
    gateway
        .loop()
        .repeat(
            () ->
                depths =
                    snapshots.destinations().stream()
                        .filter(
                            view ->
                                sharded.stream().anyMatch(name -> name.matches(view.destination())))
                        .collect(
                            Collectors.toMap(DestinationView::name, view -> view.counts().size())),
            DEPTHS_MILLIS);
  }
}

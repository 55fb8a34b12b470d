package io.heraldmq.engine;

import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.message.Destination;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The broker's place in a network: its open bridges, and what outlasts them. */
final class Links {
  private static final String CONSUMED_HERE_KEY = "consumed-here/";

  final Transfers transfers;
  final Quota followedBytes;
  final Set<Outage> outages = new LinkedHashSet<>();

  /** For each copy of another broker's temporary destination, the brokers that told of it. */
  final Map<Destination, List<String>> mirrorPaths = new HashMap<>();

  private final Core core;
  private final Set<Link> open = new LinkedHashSet<>();
  private boolean inNetwork;

  Links(Core core) {
    this.core = core;
    followedBytes = core.quotas.ofBytes("news of other brokers' consumers", 16);
    transfers = new Transfers(core);
  }

  void restore() {
    Map<Long, Dispatcher> dispatchers = new HashMap<>();
    core.dispatchers().forEach(dispatcher -> dispatchers.put(dispatcher.backlog.id(), dispatcher));
    transfers.restore(dispatchers);
    DurableDemand.restore(core);
    List<String> stale = new ArrayList<>();
    core.readCatalog(
        CONSUMED_HERE_KEY,
        (suffix, in) -> {
          Dispatcher queue = dispatchers.get(Long.parseLong(suffix));
          if (queue != null) {
            queue.consumedHere = true;
          } else {
            stale.add(CONSUMED_HERE_KEY + suffix);
          }
        });
    stale.forEach(core.store::delete);
  }

  void add(Link link) {
    open.add(link);
    if (!inNetwork) {
      inNetwork = true;
      core.destinations.dispatchers().filter(queue -> queue.consumedHere).forEach(this::save);
    }
  }

  Outage beginOutage(BridgeRules rules, boolean duplex) {
    var outage = new Outage(this, rules, duplex, core.clock.epochMillis());
    outages.add(outage);
    return outage;
  }

  void remove(Link link) {
    open.remove(link);
  }

  List<Link> all() {
    return List.copyOf(open);
  }

  /** One of this broker's own clients consumes from the queue. */
  void onConsumedHere(Dispatcher queue) {
    if (!queue.consumedHere) {
      queue.consumedHere = true;
      if (inNetwork) {
        save(queue);
      }
    }
  }

  void onDestroyed(Dispatcher queue) {
    if (queue.consumedHere && queue.backlog.isDurable()) {
      core.store.delete(CONSUMED_HERE_KEY + queue.backlog.id());
    }
  }

  List<String> pathOf(Destination destination) {
    return mirrorPaths.getOrDefault(destination, List.of());
  }

  void onTick(long steadyMillis) {
    transfers.onTick(steadyMillis);
    open.forEach(link -> link.onTick(steadyMillis));
  }

  private void save(Dispatcher queue) {
    if (queue.backlog.isDurable()) {
      core.store.put(CONSUMED_HERE_KEY + queue.backlog.id(), new byte[0]);
    }
  }
}

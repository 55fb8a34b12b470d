package io.heraldmq.engine;

import io.heraldmq.engine.config.SlowConsumerStrategy;
import io.heraldmq.message.Destination;
import io.heraldmq.store.SendLedger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the engine looks after now and then: expiry, slow consumers, and things left unused. */
final class Housekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
  private static final long PERIOD_MILLIS = 100;

  /** Since when a destination has been idle, and its count of messages then. */
  private record Idle(long sinceMillis, long activity) {}

  private final Core core;
  private final Quota groupBytes;
  private final Quota recentBytes;
  private final Quota ledgerBytes;
  private boolean warnedOfRecent;
  private Map<Place, Idle> idle = Map.of();
  private long lastMillis;
  private long idleCheckedMillis;

  Housekeeping(Core core) {
    this.core = core;
    groupBytes = core.quotas.ofBytes("message groups", 8);
    recentBytes = core.quotas.ofBytes("messages for retroactive subscribers", 8);
    ledgerBytes = core.quotas.ofBytes("producers' IDs", 4);
    lastMillis = core.clock.steadyMillis();
    idleCheckedMillis = lastMillis;
  }

  void onTick(long steadyMillis) {
    if (steadyMillis - lastMillis < PERIOD_MILLIS) {
      return;
    }
    lastMillis = steadyMillis;
    core.destinations.forEachDispatcher(dispatcher -> dispatcher.onTick(steadyMillis));
    core.subscriptions.dispatchers().forEach(dispatcher -> dispatcher.onTick(steadyMillis));
    core.advisories.forgetOldEvents();
    core.links.onTick(steadyMillis);
    core.tracing.onTick();
    forgetThePast();
    if (core.policies.any(policy -> policy.slowConsumers() != null)) {
      checkPaces(steadyMillis);
    }
    if (core.config.offlineSubscriptionMillis() >= 0) {
      core.subscriptions.removeAbandoned(steadyMillis);
    }
    long idlePeriod = core.config.idleCheckMillis();
    if (idlePeriod > 0 && steadyMillis - idleCheckedMillis >= idlePeriod) {
      idleCheckedMillis = steadyMillis;
      removeIdleDestinations(steadyMillis);
    }
  }

  private void forgetThePast() {
    long nowMillis = core.clock.epochMillis();
    List<Forgetful> groups = new ArrayList<>();
    List<Forgetful> recent = new ArrayList<>();
    for (Place place : core.destinations.all()) {
      if (place instanceof Queue queue && queue.dispatcher.groups.heapBytes() > 0) {
        groups.add(queue.dispatcher.groups);
      } else if (place instanceof Topic topic && topic.recent.heapBytes() > 0) {
        topic.recent.trim(topic.policy.recovery(), nowMillis);
        recent.add(topic.recent);
      }
      if (place instanceof Topic topic && !topic.unloaded.isEmpty()) {
        recent.addAll(topic.unloaded.values());
      }
    }
    cutToShare(groups, groupBytes);
    if (cutToShare(recent, recentBytes) && !warnedOfRecent) {
      warnedOfRecent = true;
      LOG.warn(
          "The topics' recovery policies ask for too much, so the largest keep less. {}.",
          recentBytes.describe());
    }
    SendLedger ledger = core.store.ledger();
    ledgerBytes.set(ledger.heapBytes());
    while (ledgerBytes.isSpent()) {
      ledger.forgetOldest();
      ledgerBytes.set(ledger.heapBytes());
    }
  }

  /** The largest give way. Returns whether any had to. */
  private static boolean cutToShare(List<Forgetful> holders, Quota share) {
    share.set(holders.stream().mapToLong(Forgetful::heapBytes).sum());
    if (!share.isSpent()) {
      return false;
    }
    holders.sort(Comparator.comparingLong(Forgetful::heapBytes).reversed());
    for (int i = 0; i < holders.size() && share.isSpent(); i++) {
      Forgetful holder = holders.get(i);
      share.add(-holder.heapBytes());
      holder.forgetOlderHalf();
      share.add(holder.heapBytes());
    }
    return true;
  }

  private void checkPaces(long steadyMillis) {
    for (Client client : core.clients.all()) {
      for (Consumer consumer : List.copyOf(client.consumers())) {
        SlowConsumerStrategy strategy =
            core.destinations.policyOf(consumer.details.destination()).slowConsumers();
        if (strategy != null
            && !consumer.isClosed()
            && consumer.forwarding == null
            && consumer.readsMessages()
            && !consumer.details.browser()) {
          consumer.pace.check(strategy, steadyMillis);
        }
      }
    }
  }

  private void removeIdleDestinations(long steadyMillis) {
    Set<Destination> produced = core.clients.producedDestinations().collect(Collectors.toSet());
    Map<Place, Idle> stillIdle = new HashMap<>();
    for (Place place : core.destinations.all()) {
      long limit = place.policy.removeIdleAfterMillis();
      if (limit < 0
          || place.name.isTemporary()
          || place.isInUse()
          || !place.isEmpty()
          || produced.contains(place.name)) {
        continue;
      }
      Idle before = idle.get(place);
      Idle now =
          before != null && before.activity() == place.activity()
              ? before
              : new Idle(steadyMillis, place.activity());
      if (steadyMillis - now.sinceMillis() >= limit) {
        core.destinations.destroy(place, null);
      } else {
        stillIdle.put(place, now);
      }
    }
    idle = stillIdle;
    core.turns.request();
  }
}

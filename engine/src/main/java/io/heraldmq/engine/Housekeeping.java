package io.heraldmq.engine;

import io.heraldmq.engine.config.SlowConsumerStrategy;
import io.heraldmq.message.Destination;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What the engine looks after now and then: expiry, slow consumers, and things left unused. */
final class Housekeeping {
  private static final long PERIOD_MILLIS = 100;

  /** Since when a destination has been idle, and its count of messages then. */
  private record Idle(long sinceMillis, long activity) {}

  private final Core core;
  private Map<Place, Idle> idle = Map.of();
  private long lastMillis;
  private long idleCheckedMillis;

  Housekeeping(Core core) {
    this.core = core;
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

  private void checkPaces(long steadyMillis) {
    for (Client client : core.clients.all()) {
      for (Consumer consumer : List.copyOf(client.consumers())) {
        SlowConsumerStrategy strategy =
            core.destinations.policyOf(consumer.details.destination()).slowConsumers();
        if (strategy != null
            && !consumer.isClosed()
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

package io.heraldmq.engine.advisory;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Policies;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.config.PolicySwitch;
import io.heraldmq.message.Destination;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who hears of what. Topics are only names: nothing is kept for a family that nobody watches. */
final class Routes {
  private static final int ROUTE_BYTES = 512;
  private static final int BYTES_PER_CHARACTER = 6;
  private static final long CACHE_MILLIS = 2_000;

  private static final class Audience {
    final Set<Feed> feeds = new LinkedHashSet<>();
    final Map<@Nullable Destination, Route> routes = new HashMap<>();
  }

  private final Map<Family, Audience> audiences = new EnumMap<>(Family.class);
  private final boolean announcesAnonymous;
  private final long mostCachedBytes = Runtime.getRuntime().maxMemory() / 32;
  private long cachedBytes;
  private Policies policies;
  private long cachePeriod;

  Routes(EngineConfig config) {
    announcesAnonymous = config.anonymousProducerAdvisorySupport();
    policies = config.policies();
    for (Family family : Family.values()) {
      audiences.put(family, new Audience());
    }
  }

  void setPolicies(Policies reloaded) {
    policies = reloaded;
    forgetAll();
  }

  /** Many names are used only once, such as those of temporary destinations. */
  void forgetOld(long nowMillis) {
    if (cachePeriod != nowMillis / CACHE_MILLIS) {
      cachePeriod = nowMillis / CACHE_MILLIS;
      forgetAll();
    }
  }

  void add(Feed feed) {
    for (Family family : feed.topics.families()) {
      audience(family).feeds.add(feed);
      audience(family).routes.clear();
    }
  }

  void remove(Feed feed) {
    for (Family family : feed.topics.families()) {
      audience(family).feeds.remove(feed);
      audience(family).routes.clear();
    }
  }

  boolean isWatched(Family family) {
    return !audience(family).feeds.isEmpty();
  }

  boolean isAnnounced(Family family, @Nullable Destination at) {
    if (at == null) {
      return family != Family.PRODUCER || announcesAnonymous;
    }
    PolicySwitch needed = family.policySwitch();
    return needed == null || policies.of(at).advisories().contains(needed);
  }

  Route of(Family family, @Nullable Destination at) {
    Audience audience = audience(family);
    Destination key = family.perDestination ? at : null;
    Route route = audience.routes.get(key);
    if (route == null) {
      Destination topic = family.topic(key);
      Policy policy = key == null ? Policy.DEFAULT : policies.of(key);
      List<Feed> feeds =
          audience.feeds.stream().filter(feed -> feed.topics.matches(topic)).toList();
      route =
          new Route(
              topic,
              feeds,
              isAnnounced(family, key),
              policy.includeBodyForAdvisory(),
              new Heading());
      if (!audience.feeds.isEmpty()) {
        if (cachedBytes >= mostCachedBytes) {
          forgetAll();
        }
        cachedBytes += ROUTE_BYTES + (long) BYTES_PER_CHARACTER * topic.name().length();
        audience.routes.put(key, route);
      }
    }
    return route;
  }

  private void forgetAll() {
    audiences.values().forEach(audience -> audience.routes.clear());
    cachedBytes = 0;
  }

  private Audience audience(Family family) {
    return requireNonNull(audiences.get(family));
  }
}

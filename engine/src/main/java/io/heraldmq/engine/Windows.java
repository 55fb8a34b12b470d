package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/**
 * What a bridge's consumer has on its way, by backlog. A destination that is full or refused beyond
 * the bridge thus stops neither the others of a wildcard nor, by its bulk, the whole socket.
 */
final class Windows {
  private static final long MOST_BYTES = 2 << 20;

  private static final class Load {
    int count;
    long bytes;
  }

  private final Map<Dispatcher, Load> loads = new HashMap<>();
  private final Map<Dispatcher, Long> restEndMillis = new HashMap<>();

  boolean hasRoom(Dispatcher source, int prefetch) {
    if (isResting(source) && source.backlog.isDurable()) {
      return false;
    }
    Load load = loads.get(source);
    return load == null ? prefetch > 0 : (load.count < prefetch && load.bytes < MOST_BYTES);
  }

  void add(Delivery delivery) {
    Load load = loads.computeIfAbsent(delivery.source, source -> new Load());
    load.count++;
    load.bytes += delivery.bytes();
  }

  void remove(Delivery delivery) {
    Load load = requireNonNull(loads.get(delivery.source));
    load.bytes -= delivery.bytes();
    if (--load.count == 0) {
      loads.remove(delivery.source);
    }
  }

  /** False if it was resting already. A backlog that ends with its bridge goes on meanwhile. */
  boolean rest(Dispatcher source, long untilMillis) {
    return restEndMillis.putIfAbsent(source, untilMillis) == null;
  }

  boolean isResting(Dispatcher source) {
    return restEndMillis.containsKey(source);
  }

  boolean isAnyResting() {
    return !restEndMillis.isEmpty();
  }

  /** Returns whether any rest has ended. */
  boolean endRests(long steadyMillis) {
    return restEndMillis.values().removeIf(endMillis -> steadyMillis >= endMillis);
  }
}

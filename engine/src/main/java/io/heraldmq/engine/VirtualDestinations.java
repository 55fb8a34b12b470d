package io.heraldmq.engine;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.VirtualDestination;
import io.heraldmq.message.Destination;
import io.heraldmq.message.selector.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows virtual topics, composites and mirrors from one destination to all that it feeds. A
 * composite or mirror applies once along a path, so every cycle ends, at the destination that it
 * has come back to.
 */
final class VirtualDestinations {
  private final Core core;
  private final List<VirtualDestination> rules;
  private final List<ConsumerQueues> virtualTopics = new ArrayList<>();
  private final Map<Place, List<Leg>> known = new HashMap<>();

  VirtualDestinations(Core core) {
    this.core = core;
    rules = core.config.virtualDestinations();
    for (VirtualDestination rule : rules) {
      if (rule instanceof VirtualDestination.VirtualTopic virtual) {
        virtualTopics.add(new ConsumerQueues(virtual));
      }
    }
  }

  List<Leg> legsFrom(Place place) {
    if (place.name.isTemporary()) {
      return List.of(new Leg(place));
    }
    List<Leg> legs = known.get(place);
    if (legs == null) {
      legs = new ArrayList<>(1);
      // First, so that the list is forgotten again if following it creates a consumer queue.
      known.put(place, legs);
      follow(new Leg(place), List.of(), legs);
    }
    return legs;
  }

  /** A destination has come or gone. */
  void onChanged(Destination name) {
    boolean gone = core.destinations.find(name) == null;
    if (gone && !name.isTemporary()) {
      known.clear();
    }
    for (ConsumerQueues queues : virtualTopics) {
      if (gone) {
        queues.remove(name);
      } else if (queues.includes(name)) {
        queues.add(name);
        known.clear();
      }
    }
  }

  /** Whether this name, though a wildcard, is a queue that collects from several virtual topics. */
  boolean isConsumerQueue(Destination name) {
    return virtualTopics.stream().anyMatch(queues -> queues.includes(name));
  }

  private void follow(Leg leg, List<VirtualDestination> applied, List<Leg> into) {
    Destination name = leg.place().name;
    boolean keeps = true;
    for (VirtualDestination rule : rules) {
      if (applied.contains(rule)) {
        continue;
      }
      if (rule instanceof VirtualDestination.Composite composite
          && composite.source().matches(name)) {
        keeps &= !composite.forwardOnly();
        composite.forwards().forEach(forward -> forward(leg, forward, with(applied, rule), into));
      } else if (rule instanceof VirtualDestination.Mirror mirror && name.isQueue()) {
        Destination topic = Destination.topic(mirror.prefix() + name.name() + mirror.postfix());
        forward(leg, new VirtualDestination.Forward(topic, null), with(applied, rule), into);
      }
    }
    for (ConsumerQueues queues : virtualTopics) {
      if (queues.rule.topics().matches(name)) {
        for (Destination queue : queues.fedBy(name)) {
          Place place = core.destinations.obtainForBroker(queue);
          follow(
              new Leg(
                  place,
                  leg.filters(),
                  queues.rule.selectorAware(),
                  leg.local() || queues.rule.local()),
              applied,
              into);
        }
      }
    }
    if (keeps) {
      into.add(leg);
    }
  }

  private void forward(
      Leg from,
      VirtualDestination.Forward forward,
      List<VirtualDestination> applied,
      List<Leg> into) {
    List<Selector> filters = with(from.filters(), forward.filter());
    for (Destination name : forward.destination().parts()) {
      if (!name.isTemporary() && !AdvisoryNames.isAdvisory(name)) {
        follow(
            new Leg(core.destinations.obtainForBroker(name), filters, false, from.local()),
            applied,
            into);
      }
    }
  }

  private static <T> List<T> with(List<T> list, @Nullable T more) {
    return Stream.concat(list.stream(), Stream.ofNullable(more)).toList();
  }
}

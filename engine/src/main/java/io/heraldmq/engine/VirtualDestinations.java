package io.heraldmq.engine;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.VirtualDestination;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.selector.Selector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows virtual topics, composites and mirrors from one destination to all that it feeds. */
final class VirtualDestinations {
  // Mirrors of virtual topics' queues could otherwise grow names without end.
  private static final int MOST_HOPS = 8;

  private final Core core;
  private final List<VirtualDestination> rules;
  private final Map<Place, List<Leg>> known = new HashMap<>();

  VirtualDestinations(Core core) {
    this.core = core;
    rules = core.config.virtualDestinations();
  }

  List<Leg> legsFrom(Place place) {
    if (place.name.isTemporary()) {
      return List.of(new Leg(place));
    }
    List<Leg> legs = known.get(place);
    if (legs == null) {
      legs = new ArrayList<>(1);
      follow(new Leg(place), new ArrayDeque<>(), legs);
      known.put(place, legs);
    }
    return legs;
  }

  /** A destination has come or gone. */
  void onChanged(Destination name) {
    if (!name.isTemporary()) {
      known.clear();
    }
  }

  /** Whether this name, though a wildcard, is a queue that collects from several virtual topics. */
  boolean isConsumerQueue(Destination name) {
    return rules.stream()
        .anyMatch(
            rule ->
                rule instanceof VirtualDestination.VirtualTopic virtual
                    && topicsOf(name, virtual) != null);
  }

  private void follow(Leg leg, ArrayDeque<Place> path, List<Leg> into) {
    Place place = leg.place();
    if (path.contains(place) || path.size() == MOST_HOPS) {
      // A rule that leads back to its own source means the destination itself.
      into.add(leg);
      return;
    }
    path.push(place);
    List<Leg> onward = new ArrayList<>();
    boolean keeps = true;
    for (VirtualDestination rule : rules) {
      if (rule instanceof VirtualDestination.Composite composite
          && composite.source().matches(place.name)) {
        keeps &= !composite.forwardOnly();
        composite.forwards().forEach(forward -> addForward(leg, forward, onward));
      } else if (rule instanceof VirtualDestination.VirtualTopic virtual
          && virtual.topics().matches(place.name)) {
        addConsumerQueues(leg, virtual, onward);
      } else if (rule instanceof VirtualDestination.Mirror mirror
          && place.name.isQueue()
          && !isMirrored(path, mirror)) {
        String name = mirror.prefix() + place.name.name() + mirror.postfix();
        addForward(leg, new VirtualDestination.Forward(Destination.topic(name), null), onward);
      }
    }
    if (keeps) {
      into.add(leg);
    }
    onward.forEach(next -> follow(next, path, into));
    path.pop();
  }

  private static boolean isMirrored(ArrayDeque<Place> path, VirtualDestination.Mirror mirror) {
    return path.stream()
        .map(step -> step.name)
        .anyMatch(
            name ->
                name.isTopic()
                    && name.name().startsWith(mirror.prefix())
                    && name.name().endsWith(mirror.postfix()));
  }

  private void addForward(Leg from, VirtualDestination.Forward forward, List<Leg> onward) {
    List<Selector> filters =
        Stream.concat(from.filters().stream(), Stream.ofNullable(forward.filter())).toList();
    for (Destination name : forward.destination().parts()) {
      if (!name.isTemporary() && !AdvisoryNames.isAdvisory(name)) {
        onward.add(new Leg(core.destinations.obtainForBroker(name), filters, false));
      }
    }
  }

  private void addConsumerQueues(
      Leg from, VirtualDestination.VirtualTopic virtual, List<Leg> onward) {
    Destination topic = Destination.topic(from.place().name.name() + virtual.postfix());
    for (Place queue :
        core.destinations.matching(Destination.queue(virtual.prefix() + DestinationPattern.REST))) {
      DestinationPattern topics = topicsOf(queue.name, virtual);
      if (topics != null && topics.matches(topic)) {
        onward.add(new Leg(queue, from.filters(), virtual.selectorAware()));
      }
    }
  }

  /** What follows the rule's prefix in a queue's name; null if it does not start with that. */
  private static @Nullable DestinationPattern topicsOf(
      Destination queue, VirtualDestination.VirtualTopic virtual) {
    var prefixed =
        new DestinationPattern(Destination.queue(virtual.prefix() + DestinationPattern.REST));
    List<String> segments = DestinationPattern.segmentsOf(queue.name());
    int prefixLength = prefixed.segments().size() - 1;
    if (!prefixed.matches(queue)
        || segments.size() <= prefixLength
        || segments.subList(0, prefixLength).stream()
            .anyMatch(s -> s.equals(DestinationPattern.ONE) || s.equals(DestinationPattern.REST))) {
      return null;
    }
    return new DestinationPattern(
        Destination.topic(String.join(".", segments.subList(prefixLength, segments.size()))));
  }
}

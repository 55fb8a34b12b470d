package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.PatternIndex;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Pairs wildcards with destinations, whichever comes first. None matches a temporary one. */
final class Wildcards {
  private record Numbered(long number, Place place) {}

  private final PatternIndex<Destinations.Interest> interests = new PatternIndex<>();
  private final NavigableMap<Destination, Numbered> byName =
      new TreeMap<>(Comparator.comparing(Destination::kind).thenComparing(Destination::name));
  private final Map<Destinations.Interest, List<Destination>> namesByInterest = new HashMap<>();

  /** A consumer has a cursor in each queue that it matches. A topic keeps only a reference. */
  private final Quota queueMatches;

  private long lastNumber;

  Wildcards(Quotas quotas) {
    queueMatches = quotas.ofThings("matches of a wildcard consumer and a queue", 1_024, 384);
  }

  void checkRoomForQueue(Destination name) throws Refusal {
    if (name.isQueue() && !interests.ownersMatching(name).isEmpty()) {
      queueMatches.check();
    }
  }

  void checkRoomForConsumer(List<Destination> names) throws Refusal {
    if (patternsIn(names).anyMatch(pattern -> pattern.source().isQueue())) {
      queueMatches.check();
    }
  }

  /** Returns the interests that match it, oldest first. */
  List<Destinations.Interest> onCreated(Place place) {
    if (place.name.isTemporary()) {
      return List.of();
    }
    byName.put(place.name, new Numbered(++lastNumber, place));
    List<Destinations.Interest> matching = interests.ownersMatching(place.name);
    queueMatches.add(place instanceof Queue ? matching.size() : 0);
    return matching;
  }

  void onRemoved(Place place) {
    if (byName.remove(place.name) != null && place instanceof Queue) {
      queueMatches.add(-interests.ownersMatching(place.name).size());
    }
  }

  void register(Destinations.Interest interest, List<Destination> names) {
    List<DestinationPattern> patterns = patternsIn(names).toList();
    if (!patterns.isEmpty()) {
      interests.put(interest, patterns);
      namesByInterest.put(interest, names);
      queueMatches.add(countQueuesMatching(names));
    }
  }

  void unregister(Destinations.Interest interest) {
    interests.remove(interest);
    List<Destination> names = namesByInterest.remove(interest);
    if (names != null) {
      queueMatches.add(-countQueuesMatching(names));
    }
  }

  /** What the wildcards among these names match, oldest first. */
  Stream<Place> matching(List<Destination> names) {
    return patternsIn(names)
        .flatMap(this::matching)
        .distinct()
        .sorted(Comparator.comparingLong(Numbered::number))
        .map(Numbered::place);
  }

  private long countQueuesMatching(List<Destination> names) {
    return matching(names.stream().filter(Destination::isQueue).toList()).count();
  }

  private Stream<Numbered> matching(DestinationPattern pattern) {
    Destination.Kind kind = pattern.source().kind();
    String stem = PatternIndex.stemOf(pattern);
    // A match is the stem alone or has a dot after it, and '/' is the character after the dot.
    Map<Destination, Numbered> near =
        stem.isEmpty()
            ? byName
            : byName.subMap(new Destination(kind, stem), new Destination(kind, stem + '/'));
    return near.values().stream().filter(each -> pattern.matches(each.place().name));
  }

  private static Stream<DestinationPattern> patternsIn(List<Destination> names) {
    return names.stream()
        .filter(name -> !name.isTemporary())
        .map(DestinationPattern::new)
        .filter(DestinationPattern::hasWildcard);
  }
}

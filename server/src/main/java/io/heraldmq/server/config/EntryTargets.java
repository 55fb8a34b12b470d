package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the entries of one map of policies, and the destinations that each is for. */
final class EntryTargets {
  private final Map<Destination, Integer> firstLines = new HashMap<>();

  static List<Element> entries(Element map, String listName, String entryName) {
    return Stream.of(listName, "entries")
        .flatMap(name -> map.children(name).stream())
        .flatMap(list -> BeansReader.inline(list).children(entryName).stream())
        .toList();
  }

  static Optional<Element> defaultEntry(Element map, String entryName) {
    Optional<Element> found =
        map.child("defaultEntry").flatMap(holder -> BeansReader.inline(holder).child(entryName));
    Rule unnamed =
        notNeeded(
            "queue topic tempQueue tempTopic destination",
            "the default entry is for all that no other entry matches");
    found.ifPresent(entry -> entry.apply(List.of(unnamed)));
    return found;
  }

  /** Leaves out, with a warning, those that an earlier entry named. */
  List<Destination> of(Element entry) {
    entry.apply(List.of(refuse("destination", "write a queue or topic attribute instead")));
    List<Destination> fresh = new ArrayList<>();
    for (Destination target : targets(entry)) {
      Integer firstLine = firstLines.putIfAbsent(target, entry.line());
      if (firstLine == null) {
        fresh.add(target);
      } else {
        entry.remark(
            Verdict.WARNED,
            "only the entry on line %d applies to %s; merge the two".formatted(firstLine, target));
      }
    }
    return fresh;
  }

  private static List<Destination> targets(Element entry) {
    if (Stream.of("queue", "topic", "tempQueue", "tempTopic")
        .allMatch(name -> entry.attribute(name).isEmpty())) {
      entry.remark(Verdict.INVALID, "needs a queue, topic, tempQueue or tempTopic attribute");
    }
    return Stream.of(
            named(entry, "queue", Destination.Kind.QUEUE),
            named(entry, "topic", Destination.Kind.TOPIC),
            every(entry, "tempQueue", Destination.Kind.TEMPORARY_QUEUE),
            every(entry, "tempTopic", Destination.Kind.TEMPORARY_TOPIC))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Destination> named(Element entry, String name, Destination.Kind kind) {
    return entry.value(name, text -> DestinationsReader.parse(text, kind)).orElse(List.of());
  }

  private static List<Destination> every(Element entry, String name, Destination.Kind kind) {
    return entry.value(name, Values::flag).orElse(false)
        ? List.of(new Destination(kind, DestinationPattern.REST))
        : List.of();
  }
}

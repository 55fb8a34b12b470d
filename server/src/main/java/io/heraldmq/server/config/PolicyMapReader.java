package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;

import io.heraldmq.engine.config.Policies;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code <destinationPolicy>}: which policy goes with which destinations. */
final class PolicyMapReader {
  private PolicyMapReader() {}

  static Policies read(Element broker) {
    return broker
        .child("destinationPolicy")
        .flatMap(policy -> policy.child("policyMap"))
        .map(PolicyMapReader::readMap)
        .orElse(Policies.NONE);
  }

  private static Policies readMap(Element map) {
    List<Policies.Entry> entries = new ArrayList<>();
    Map<Destination, Integer> firstLines = new HashMap<>();
    for (Element entry : entryElements(map)) {
      Policy policy = PolicyReader.read(entry);
      for (Destination target : targets(entry)) {
        Integer firstLine = firstLines.putIfAbsent(target, entry.line());
        if (firstLine == null) {
          entries.add(new Policies.Entry(new DestinationPattern(target), policy));
        } else {
          entry.remark(
              Verdict.WARNED,
              "only the entry on line %d applies to %s; merge the two"
                  .formatted(firstLine, target));
        }
      }
    }
    Optional<Element> fallback = map.child("defaultEntry").flatMap(e -> e.child("policyEntry"));
    fallback.ifPresent(
        entry ->
            entry.apply(
                List.of(
                    notNeeded(
                        "queue topic tempQueue tempTopic",
                        "the default entry is for all that no other entry matches"))));
    return new Policies(entries, fallback.map(PolicyReader::read).orElse(Policy.DEFAULT));
  }

  private static List<Element> entryElements(Element map) {
    return Stream.of("policyEntries", "entries")
        .flatMap(name -> map.children(name).stream())
        .flatMap(list -> list.children("policyEntry").stream())
        .toList();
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

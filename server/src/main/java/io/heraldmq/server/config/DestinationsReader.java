package io.heraldmq.server.config;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Verdict;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads {@code <destinations>}: the queues and topics that exist from the start. */
final class DestinationsReader {
  private DestinationsReader() {}

  static List<Destination> read(Element broker) {
    Set<Destination> found = new LinkedHashSet<>();
    for (Element list : broker.children("destinations")) {
      list.children("queue").forEach(queue -> add(queue, Destination.Kind.QUEUE, found));
      list.children("topic").forEach(topic -> add(topic, Destination.Kind.TOPIC, found));
    }
    return List.copyOf(found);
  }

  /** The destinations in a name, which may be a comma-separated list. */
  static List<Destination> parse(String text, Destination.Kind kind) {
    if (text.contains("?")) {
      throw new BadValueException("must have no ?options; they belong in the client");
    }
    List<Destination> parts = Destination.parse(text, kind).parts();
    if (parts.isEmpty() || parts.stream().anyMatch(part -> part.name().isEmpty())) {
      throw new BadValueException("must name a destination");
    }
    return parts;
  }

  private static void add(Element element, Destination.Kind kind, Set<Destination> found) {
    String attribute = "name";
    if (element.attribute("physicalName").isPresent()) {
      attribute = "physicalName";
      element.judgeAttribute("name", Verdict.NOT_NEEDED, "physicalName takes its place");
    } else if (element.attribute("name").isEmpty()) {
      element.remark(Verdict.INVALID, "needs a physicalName");
    }
    for (Destination part : element.value(attribute, text -> parse(text, kind)).orElse(List.of())) {
      if (part.isTemporary()) {
        element.remark(Verdict.INVALID, "only a connection can make a temporary destination");
      } else if (new DestinationPattern(part).hasWildcard()) {
        element.remark(Verdict.NOT_NEEDED, "a name with a wildcard creates nothing");
      } else {
        found.add(part);
      }
    }
  }
}

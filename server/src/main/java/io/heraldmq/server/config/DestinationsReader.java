package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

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

  /** The destinations in a name, each of which must be able to take a message. */
  static List<Destination> parseTargets(String text, Destination.Kind kind) {
    List<Destination> parts = parse(text, kind);
    if (parts.stream().anyMatch(p -> p.isTemporary() || new DestinationPattern(p).hasWildcard())) {
      throw new BadValueException("must name a queue or topic in full, with no wildcard");
    }
    return parts;
  }

  /** The {@code <queue>} and {@code <topic>} children that messages are to be sent to. */
  static List<Destination> targetsIn(Element holder) {
    List<Destination> found = new ArrayList<>();
    for (Element queue : holder.children("queue")) {
      found.addAll(named(queue, text -> parseTargets(text, Destination.Kind.QUEUE)));
    }
    for (Element topic : holder.children("topic")) {
      found.addAll(named(topic, text -> parseTargets(text, Destination.Kind.TOPIC)));
    }
    return found;
  }

  /** A prefix or suffix from which the names of destinations are made. It may be empty. */
  static String affix(String text) {
    if (text.contains(",") || text.contains("?") || text.contains(DestinationPattern.REST)) {
      throw new BadValueException("must have no comma, ? or >");
    }
    return text;
  }

  /** As {@link #affix}, for names that messages are sent to. */
  static String plainAffix(String text) {
    if (text.contains(DestinationPattern.ONE)) {
      throw new BadValueException("must have no wildcard");
    }
    return affix(text);
  }

  static List<Destination> named(Element element, Function<String, List<Destination>> parser) {
    element.apply(
        List.of(
            warn("DLQ", "only a dead-letter strategy makes a dead-letter queue").unless(false),
            notNeeded("properties", "only JNDI uses it")));
    if (element.attribute("physicalName").isEmpty() && element.attribute("name").isPresent()) {
      return element.value("name", parser).orElse(List.of());
    }
    element.judgeAttribute("name", Verdict.NOT_NEEDED, "physicalName takes its place");
    return element.required("physicalName", parser).orElse(List.of());
  }

  private static void add(Element element, Destination.Kind kind, Set<Destination> found) {
    for (Destination part : named(element, text -> parse(text, kind))) {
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

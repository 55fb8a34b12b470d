package io.heraldmq.message;

import java.util.Arrays;
import java.util.List;

/**
 * The name of a queue or topic as a client wrote it. It may list several destinations or hold
 * wildcards; see {@link #parts} and {@link DestinationPattern}.
 */
public record Destination(Kind kind, String name) {
  public enum Kind {
    QUEUE("queue://"),
    TOPIC("topic://"),
    TEMPORARY_QUEUE("temp-queue://"),
    TEMPORARY_TOPIC("temp-topic://");

    private final String prefix;

    Kind(String prefix) {
      this.prefix = prefix;
    }
  }

  public static Destination queue(String name) {
    return new Destination(Kind.QUEUE, name);
  }

  public static Destination topic(String name) {
    return new Destination(Kind.TOPIC, name);
  }

  /** Reads a name such as {@code topic://prices}. One without a prefix is of the given kind. */
  public static Destination parse(String text, Kind unlessPrefixed) {
    for (Kind kind : Kind.values()) {
      if (text.startsWith(kind.prefix)) {
        return new Destination(kind, text.substring(kind.prefix.length()));
      }
    }
    return new Destination(unlessPrefixed, text);
  }

  public boolean isQueue() {
    return kind == Kind.QUEUE || kind == Kind.TEMPORARY_QUEUE;
  }

  public boolean isTopic() {
    return !isQueue();
  }

  public boolean isTemporary() {
    return kind == Kind.TEMPORARY_QUEUE || kind == Kind.TEMPORARY_TOPIC;
  }

  public boolean isComposite() {
    return name.indexOf(',') >= 0;
  }

  /** The distinct destinations of a comma-separated list, or this one alone. */
  public List<Destination> parts() {
    if (!isComposite()) {
      return List.of(this);
    }
    return Arrays.stream(name.split(",", -1))
        .map(String::trim)
        .filter(part -> !part.isEmpty())
        .map(part -> parse(part, kind))
        .distinct()
        .toList();
  }

  /** The qualified name, such as {@code queue://orders}. */
  @Override
  public String toString() {
    return kind.prefix + name;
  }
}

package io.heraldmq.protocols.stomp;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Destination.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How one connection writes destinations, and the temporary ones that it has named. */
final class DestinationNames {
  private static final String OWN_QUEUE = "/temp-queue/";
  private static final String OWN_TOPIC = "/temp-topic/";
  private static final int LONGEST_TEMPORARY_NAME = 1_024;
  private static final List<Kind> KINDS = List.of(Kind.values());

  private final Client client;
  private final Map<String, Destination> temporaries = new HashMap<>();
  private final Map<Destination, String> temporaryNames = new HashMap<>();

  DestinationNames(Client client) {
    this.client = client;
  }

  /** A name without a prefix is a queue's. A temporary destination is created by naming it. */
  Destination read(String written) throws Refusal {
    if (written.indexOf(',') < 0) {
      return readOne(written.trim());
    }
    List<Destination> parts = new ArrayList<>();
    for (String part : written.split(",", -1)) {
      if (!part.isBlank()) {
        parts.add(readOne(part.trim()));
      }
    }
    if (parts.isEmpty()) {
      throw new Refusal(Refusal.Kind.INVALID_DESTINATION, "The destination has no name");
    }
    Kind kind = parts.get(0).kind();
    return new Destination(
        kind,
        parts.stream()
            .map(part -> part.kind() == kind ? part.name() : part.toString())
            .collect(Collectors.joining(",")));
  }

  String write(Destination destination) {
    if (!destination.isComposite()) {
      return writeOne(destination);
    }
    return destination.parts().stream().map(this::writeOne).collect(Collectors.joining(","));
  }

  static boolean hasPrefix(String written) {
    String name = written.trim();
    return isOwnTemporary(name) || KINDS.stream().anyMatch(kind -> name.startsWith(prefix(kind)));
  }

  private Destination readOne(String name) throws Refusal {
    for (Kind kind : KINDS) {
      if (name.startsWith(prefix(kind))) {
        return new Destination(kind, name.substring(prefix(kind).length()));
      }
    }
    return isOwnTemporary(name) ? temporary(name) : Destination.parse(name, Kind.QUEUE);
  }

  private String writeOne(Destination destination) {
    String own = destination.isTemporary() ? temporaryNames.get(destination) : null;
    return own != null ? own : prefix(destination.kind()) + destination.name();
  }

  private Destination temporary(String name) throws Refusal {
    Destination destination = temporaries.get(name);
    if (destination == null) {
      if (name.length() > LONGEST_TEMPORARY_NAME) {
        throw new Refusal(
            Refusal.Kind.INVALID_DESTINATION,
            "A temporary destination's name may have %d characters"
                .formatted(LONGEST_TEMPORARY_NAME));
      }
      // The stock client takes the part before the last colon for the owner's connection ID.
      destination =
          new Destination(
              name.startsWith(OWN_QUEUE) ? Kind.TEMPORARY_QUEUE : Kind.TEMPORARY_TOPIC,
              client.details().connectionId() + ":" + (temporaries.size() + 1));
      client.addDestination(destination);
      temporaries.put(name, destination);
      temporaryNames.put(destination, name);
    }
    return destination;
  }

  private static boolean isOwnTemporary(String name) {
    return name.startsWith(OWN_QUEUE) || name.startsWith(OWN_TOPIC);
  }

  private static String prefix(Kind kind) {
    return switch (kind) {
      case QUEUE -> "/queue/";
      case TOPIC -> "/topic/";
      case TEMPORARY_QUEUE -> "/remote-temp-queue/";
      case TEMPORARY_TOPIC -> "/remote-temp-topic/";
    };
  }
}

package io.heraldmq.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.Spelling;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the destinations that operators name, and says what is wrong with a name. */
final class Names {
  // Comparing spellings takes the square of their length, for each destination.
  private static final int LONGEST_COMPARED = 100;
  private static final int MOST_COMPARED_LETTERS = 2_000_000;

  private Names() {}

  static Place existing(Core core, Destination name) throws Refusal {
    Place place = core.destinations.find(name);
    if (place == null) {
      String hint =
          nearest(name, core.destinations.all().stream())
              .map(" Did you mean %s?"::formatted)
              .orElse("");
      throw new Refusal(Refusal.Kind.NO_SUCH_DESTINATION, name + " does not exist." + hint);
    }
    return place;
  }

  static Queue queue(Core core, Destination name) throws Refusal {
    if (existing(core, name) instanceof Queue queue) {
      return queue;
    }
    throw invalid(name + " is a topic, and this works on queues only");
  }

  /** Creates it if it is missing. */
  static Place obtain(Core core, Destination name, Operator by) throws Refusal {
    Place place = core.destinations.find(name);
    if (place != null || name.isTemporary()) {
      return existing(core, name);
    }
    if (name.name().isBlank() || name.isComposite() || new DestinationPattern(name).hasWildcard()) {
      throw invalid("'" + name.name() + "' is not the name of one queue or topic");
    }
    if (AdvisoryNames.isAdvisory(name) || core.serviceAt(name) != null) {
      throw invalid(name + " belongs to the broker");
    }
    return core.destinations.createForOperator(name, by.details());
  }

  /** The name, among these places of its kind, that it may be a misspelling of. */
  static Optional<String> nearest(Destination name, Stream<Place> places) {
    int length = name.name().length();
    if (length > LONGEST_COMPARED) {
      return Optional.empty();
    }
    return Spelling.nearest(
        name.name(),
        places
            .map(place -> place.name)
            .filter(other -> other.kind() == name.kind() && !other.equals(name))
            .map(Destination::name)
            .filter(other -> Math.abs(other.length() - length) <= Spelling.MOST_EDITS)
            .limit(MOST_COMPARED_LETTERS / ((length + 1) * (length + Spelling.MOST_EDITS)))
            .toList());
  }

  /** OpenWire can carry half a character. The other protocols could not name such a thing. */
  static void checkStorable(String name) throws Refusal {
    if (!UTF_8.newEncoder().canEncode(name)) {
      throw invalid("A name must not hold half of a surrogate pair");
    }
  }

  static Refusal invalid(String text) {
    return new Refusal(Refusal.Kind.INVALID_DESTINATION, text);
  }
}

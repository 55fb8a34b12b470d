package io.heraldmq.engine.advisory;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The advisory topics that one subscriber means.
 *
 * @param name the first advisory name that it wrote, or else its whole destination
 */
record Topics(Destination name, List<DestinationPattern> patterns, Set<Family> families) {
  static Topics of(Destination subscribed) {
    List<DestinationPattern> patterns = new ArrayList<>();
    Set<Family> families = EnumSet.noneOf(Family.class);
    List<Destination> parts = subscribed.parts();
    for (Destination part : parts) {
      var pattern =
          new DestinationPattern(
              AdvisoryNames.isAdvisory(part) ? AdvisoryNames.meaningOf(part) : part);
      patterns.add(pattern);
      families.addAll(AdvisoryNames.familiesOf(pattern));
    }
    Destination name =
        parts.stream().filter(AdvisoryNames::isAdvisory).findFirst().orElse(subscribed);
    return new Topics(name, patterns, families);
  }

  /** False for a wildcard such as {@code >}, which only hears advisories among its messages. */
  boolean areNamed() {
    return AdvisoryNames.isAdvisory(name);
  }

  boolean matches(Destination topic) {
    for (DestinationPattern pattern : patterns) {
      if (pattern.matches(topic)) {
        return true;
      }
    }
    return false;
  }
}

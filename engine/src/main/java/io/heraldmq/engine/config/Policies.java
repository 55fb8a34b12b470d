package io.heraldmq.engine.config;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Chooses a destination's policy. The most specific entry applies whole; entries never merge. */
public final class Policies {
  public static final Policies NONE = new Policies(List.of(), Policy.DEFAULT);

  public record Entry(DestinationPattern pattern, Policy policy) {}

  private final List<Entry> entries;
  private final Policy fallback;

  public Policies(List<Entry> entries, Policy fallback) {
    this.entries =
        entries.stream()
            .sorted(Comparator.comparing(Entry::pattern, DestinationPattern.MOST_SPECIFIC_FIRST))
            .toList();
    this.fallback = fallback;
  }

  public boolean any(Predicate<Policy> test) {
    return test.test(fallback) || entries.stream().map(Entry::policy).anyMatch(test);
  }

  /** Those that may apply to a match of the wildcard. */
  public List<Policy> ofAnyMatch(DestinationPattern wildcard) {
    List<Policy> found = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.pattern().overlaps(wildcard)) {
        found.add(entry.policy());
        if (entry.pattern().covers(wildcard)) {
          return found;
        }
      }
    }
    found.add(fallback);
    return found;
  }

  public Policy of(Destination destination) {
    for (Entry entry : entries) {
      if (entry.pattern().matches(destination)) {
        return entry.policy();
      }
    }
    return fallback;
  }
}

package io.heraldmq.engine.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that a misspelt one was meant to be. */
public final class Spelling {
  public static final int MOST_EDITS = 4;

  private Spelling() {}

  public static Optional<String> nearest(String written, Collection<String> known) {
    String nearest = null;
    int limit = Math.min(MOST_EDITS, 1 + written.length() / 4);
    for (String name : known) {
      if (Math.abs(name.length() - written.length()) <= limit) {
        int edits = edits(written.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
        if (edits <= limit) {
          nearest = name;
          limit = edits - 1;
        }
      }
    }
    return Optional.ofNullable(nearest);
  }

  /** The nearest, however far off. */
  public static String leastUnlike(String written, Collection<String> known) {
    String start = written.substring(0, Math.min(written.length(), 100)).toLowerCase(Locale.ROOT);
    return Collections.min(
        known, Comparator.comparingInt(name -> edits(start, name.toLowerCase(Locale.ROOT))));
  }

  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[to.length()];
  }
}

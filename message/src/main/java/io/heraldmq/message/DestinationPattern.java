package io.heraldmq.message;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Matches destinations of one kind by their dot-separated segments. {@code *} stands for one
 * segment, and {@code >} for all that follow, or none.
 */
public final class DestinationPattern {
  public static final String ONE = "*";
  public static final String REST = ">";

  /** Puts a pattern before those that it narrows: a name, then {@code *}, then {@code >}. */
  public static final Comparator<DestinationPattern> MOST_SPECIFIC_FIRST =
      (a, b) -> Arrays.compare(a.vagueness(), b.vagueness());

  private final Destination source;
  private final List<String> segments;

  /** The destination must not be a composite. */
  public DestinationPattern(Destination source) {
    this.source = source;
    segments = segmentsOf(source.name());
  }

  public static List<String> segmentsOf(String name) {
    return List.of(name.split("\\.", -1));
  }

  public Destination source() {
    return source;
  }

  public List<String> segments() {
    return segments;
  }

  public boolean hasWildcard() {
    return segments.contains(ONE) || segments.contains(REST);
  }

  public boolean matches(Destination destination) {
    if (destination.kind() != source.kind()) {
      return false;
    }
    String name = destination.name();
    int start = 0;
    for (String segment : segments) {
      if (segment.equals(REST)) {
        return true;
      }
      if (start > name.length()) {
        return false;
      }
      int dot = name.indexOf('.', start);
      int end = dot < 0 ? name.length() : dot;
      if (!segment.equals(ONE)
          && !(segment.length() == end - start && name.startsWith(segment, start))) {
        return false;
      }
      start = end + 1;
    }
    return start > name.length();
  }

  /** Whether this matches everything that the other does. */
  public boolean covers(DestinationPattern other) {
    if (other.source.kind() != source.kind()) {
      return false;
    }
    for (int i = 0; i < segments.size(); i++) {
      String mine = segments.get(i);
      if (mine.equals(REST)) {
        return true;
      }
      String theirs = i < other.segments.size() ? other.segments.get(i) : REST;
      if (theirs.equals(REST) || !(mine.equals(ONE) || mine.equals(theirs))) {
        return false;
      }
    }
    return segments.size() == other.segments.size();
  }

  /** Whether some destination matches both. */
  public boolean overlaps(DestinationPattern other) {
    if (other.source.kind() != source.kind()) {
      return false;
    }
    for (int i = 0; i < Math.max(segments.size(), other.segments.size()); i++) {
      String mine = i < segments.size() ? segments.get(i) : null;
      String theirs = i < other.segments.size() ? other.segments.get(i) : null;
      if (REST.equals(mine) || REST.equals(theirs)) {
        return true;
      }
      if (mine == null
          || theirs == null
          || !(mine.equals(theirs) || mine.equals(ONE) || theirs.equals(ONE))) {
        return false;
      }
    }
    return true;
  }

  private int[] vagueness() {
    return segments.stream().mapToInt(s -> s.equals(REST) ? 2 : s.equals(ONE) ? 1 : 0).toArray();
  }

  @Override
  public String toString() {
    return source.toString();
  }
}

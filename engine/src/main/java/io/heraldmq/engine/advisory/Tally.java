package io.heraldmq.engine.advisory;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;

/** Sums up a stretch of the history by family, so that it can be judged without being read. */
final class Tally {
  private record Line(long count, long lastSequence) {
    Line plus(Line other) {
      return new Line(count + other.count, Math.max(lastSequence, other.lastSequence));
    }
  }

  private final Map<Family, Line> lines = new EnumMap<>(Family.class);

  static Tally read(ByteReader in) {
    var tally = new Tally();
    for (int left = in.smallNumber(); left > 0; left--) {
      tally.lines.put(Family.valueOf(in.text()), new Line(in.number(), in.number()));
    }
    return tally;
  }

  void write(ByteWriter out) {
    out.number(lines.size());
    lines.forEach(
        (family, line) -> out.text(family.name()).number(line.count).number(line.lastSequence));
  }

  void add(Family family, long sequence) {
    lines.merge(family, new Line(1, sequence), Line::plus);
  }

  void addAll(Tally other) {
    other.lines.forEach((family, line) -> lines.merge(family, line, Line::plus));
  }

  /** The number of these families' last event, or 0. */
  long last(Set<Family> families) {
    long last = 0;
    for (Family family : families) {
      Line line = lines.get(family);
      last = line == null ? last : Math.max(last, line.lastSequence);
    }
    return last;
  }

  /** Exact if the whole stretch follows that event, and otherwise never too low. */
  long countAfter(long sequence, Set<Family> families) {
    long count = 0;
    for (Family family : families) {
      Line line = lines.get(family);
      count += line == null ? 0 : Math.min(line.count, Math.max(0, line.lastSequence - sequence));
    }
    return Math.min(count, Math.max(0, last(families) - sequence));
  }
}

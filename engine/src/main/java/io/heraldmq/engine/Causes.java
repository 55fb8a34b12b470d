package io.heraldmq.engine;

import io.heraldmq.engine.view.Diagnosis;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Collects what is found to hold up a queue: one cause of each kind, with all its evidence. */
final class Causes {
  private static final int MOST_EVIDENCE = 10;

  private final Map<Diagnosis.Kind, Diagnosis.Cause> found = new TreeMap<>();

  void add(Diagnosis.Kind kind, String text, String remedy, String evidence) {
    found
        .computeIfAbsent(kind, key -> new Diagnosis.Cause(kind, text, new ArrayList<>(), remedy))
        .evidence()
        .add(evidence);
  }

  List<Diagnosis.Cause> toList() {
    return found.values().stream().map(Causes::shortened).toList();
  }

  private static Diagnosis.Cause shortened(Diagnosis.Cause cause) {
    int more = cause.evidence().size() - MOST_EVIDENCE;
    List<String> evidence =
        Stream.concat(
                cause.evidence().stream().limit(MOST_EVIDENCE),
                more > 0 ? Stream.of("And " + more + " more") : Stream.empty())
            .toList();
    return new Diagnosis.Cause(cause.kind(), cause.text(), evidence, cause.remedy());
  }
}

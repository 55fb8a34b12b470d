package io.heraldmq.server.config;

import io.heraldmq.engine.config.Policies;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.server.config.tree.Element;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code <destinationPolicy>}: which policy goes with which destinations. */
final class PolicyMapReader {
  private PolicyMapReader() {}

  static Policies read(Element broker, boolean looksForIdle) {
    return broker
        .child("destinationPolicy")
        .flatMap(policy -> policy.child("policyMap"))
        .map(map -> readMap(map, looksForIdle))
        .orElse(Policies.NONE);
  }

  private static Policies readMap(Element map, boolean looksForIdle) {
    List<Policies.Entry> entries = new ArrayList<>();
    var targets = new EntryTargets();
    for (Element entry : EntryTargets.entries(map, "policyEntries", "policyEntry")) {
      Policy policy = PolicyReader.read(entry, looksForIdle);
      for (Destination target : targets.of(entry)) {
        entries.add(new Policies.Entry(new DestinationPattern(target), policy));
      }
    }
    return new Policies(
        entries,
        EntryTargets.defaultEntry(map, "policyEntry")
            .map(entry -> PolicyReader.read(entry, looksForIdle))
            .orElse(Policy.DEFAULT));
  }
}

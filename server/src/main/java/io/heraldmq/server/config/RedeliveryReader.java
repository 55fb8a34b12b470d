package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;

import io.heraldmq.engine.config.Redelivery;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code <redeliveryPlugin>}. */
final class RedeliveryReader {
  private static final long DEFAULT_DELAY_MILLIS = 1_000;

  private static final List<Destination> EVERY_QUEUE =
      List.of(
          Destination.queue(DestinationPattern.REST),
          new Destination(Destination.Kind.TEMPORARY_QUEUE, DestinationPattern.REST));

  private RedeliveryReader() {}

  static Redelivery read(Element plugin) {
    return new Redelivery(
        plugin
            .child("redeliveryPolicyMap")
            .map(BeansReader::inline)
            .flatMap(outer -> outer.child("redeliveryPolicyMap"))
            .map(RedeliveryReader::readMap)
            .orElse(List.of()),
        plugin.value("fallbackToDeadLetter", Values::flag).orElse(true),
        plugin.value("sendToDlqIfMaxRetriesExceeded", Values::flag).orElse(true));
  }

  /** Of two rules that are equally specific the first applies, so the default goes last. */
  private static List<Redelivery.Rule> readMap(Element map) {
    List<Redelivery.Rule> rules = new ArrayList<>();
    var targets = new EntryTargets();
    for (Element entry : EntryTargets.entries(map, "redeliveryPolicyEntries", "redeliveryPolicy")) {
      List<Destination> destinations = targets.of(entry);
      if (destinations.stream().anyMatch(Destination::isTopic)) {
        entry.remark(
            Verdict.REFUSED,
            "Herald retries only the messages of queues; remove the topic, or consume it through"
                + " a virtual topic");
      }
      rules.addAll(rules(entry, destinations));
    }
    EntryTargets.defaultEntry(map, "redeliveryPolicy")
        .ifPresent(
            entry -> {
              entry.judge(Verdict.HONOURED, "for queues; Herald retries no message of a topic");
              rules.addAll(rules(entry, EVERY_QUEUE));
            });
    return List.copyOf(rules);
  }

  private static List<Redelivery.Rule> rules(Element entry, List<Destination> queues) {
    entry.apply(List.of(notNeeded("preDispatchCheck", "only a client uses it")));
    int tries = entry.value("maximumRedeliveries", Values.intIn(-1, Integer.MAX_VALUE)).orElse(6);
    long initialMillis =
        entry.value("initialRedeliveryDelay", Values::millis).orElse(DEFAULT_DELAY_MILLIS);
    long delayMillis = entry.value("redeliveryDelay", Values::millis).orElse(DEFAULT_DELAY_MILLIS);
    double multiplier = multiplier(entry);
    long ceilingMillis = entry.value("maximumRedeliveryDelay", Values::bound).orElse(-1L);
    // As in Classic, the ceiling bounds only a back-off, and is never below the plain delay.
    long maxMillis =
        multiplier > 1 && ceilingMillis >= 0 ? Math.max(ceilingMillis, delayMillis) : -1;
    double jitter = jitter(entry);
    return queues.stream()
        .map(DestinationPattern::new)
        .map(
            pattern ->
                new Redelivery.Rule(
                    pattern, tries, initialMillis, delayMillis, multiplier, maxMillis, jitter))
        .toList();
  }

  private static double multiplier(Element entry) {
    if (entry.value("useExponentialBackOff", Values::flag).orElse(false)) {
      return Math.max(1, entry.value("backOffMultiplier", Values::decimal).orElse(5.0));
    }
    entry.apply(
        List.of(
            notNeeded("backOffMultiplier maximumRedeliveryDelay", "useExponentialBackOff is off")));
    return 1;
  }

  private static double jitter(Element entry) {
    if (entry.value("useCollisionAvoidance", Values::flag).orElse(false)) {
      return entry.value("collisionAvoidancePercent", Values.intIn(0, 100)).orElse(15) / 100.0;
    }
    entry.judgeAttribute(
        "collisionAvoidancePercent", Verdict.NOT_NEEDED, "useCollisionAvoidance is off");
    return 0;
  }
}

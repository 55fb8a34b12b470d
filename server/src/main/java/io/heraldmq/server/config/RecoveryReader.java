package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;

import io.heraldmq.engine.config.RecoveryPolicy;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import java.util.List;
import java.util.Optional;

/** Reads {@code <subscriptionRecoveryPolicy>}. */
final class RecoveryReader {
  private static final List<Rule> KINDS =
      List.of(
          refuse(
              "queryBasedSubscriptionRecoveryPolicy",
              "Herald recovers by count, size or age, or the last message; choose one of those"));

  private static final List<Rule> RULES =
      List.of(BrokerRules.WIRING, notNeeded("useSharedBuffer buffer", "each topic has one buffer"));

  private RecoveryReader() {}

  static Optional<RecoveryPolicy> read(Element holder) {
    holder.apply(KINDS);
    return kind(holder, "no")
        .map(element -> RecoveryPolicy.NONE)
        .or(() -> kind(holder, "lastImage").map(element -> RecoveryPolicy.count(1)))
        .or(() -> kind(holder, "fixedCount").map(RecoveryReader::byCount))
        .or(() -> kind(holder, "fixedSized").map(RecoveryReader::bySize))
        .or(() -> kind(holder, "timed").map(RecoveryReader::byAge))
        .or(() -> kind(holder, "retainedMessage").map(RecoveryReader::wrapped));
  }

  /** Every topic keeps its retained message, so only the policy inside makes a difference. */
  private static RecoveryPolicy wrapped(Element element) {
    return element.choice("wrapped").flatMap(RecoveryReader::read).orElse(RecoveryPolicy.NONE);
  }

  private static Optional<Element> kind(Element holder, String kind) {
    Optional<Element> found = holder.child(kind + "SubscriptionRecoveryPolicy");
    found.ifPresent(element -> element.apply(RULES));
    return found;
  }

  private static RecoveryPolicy byCount(Element element) {
    return RecoveryPolicy.count(
        element.value("maximumSize", Values.intIn(0, Integer.MAX_VALUE)).orElse(100));
  }

  private static RecoveryPolicy bySize(Element element) {
    return RecoveryPolicy.size(element.value("maximumSize", Values::bytes).orElse(65_536L));
  }

  private static RecoveryPolicy byAge(Element element) {
    return RecoveryPolicy.age(element.value("recoverDuration", Values::millis).orElse(60_000L));
  }
}

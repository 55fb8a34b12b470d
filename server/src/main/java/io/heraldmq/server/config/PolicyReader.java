package io.heraldmq.server.config;

import io.heraldmq.engine.config.PendingLimit;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.config.PolicySwitch;
import io.heraldmq.engine.config.Prefetch;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads what one {@code <policyEntry>} asks for. */
final class PolicyReader {
  private static final Map<String, PolicySwitch> SWITCHES =
      Map.of(
          "advisoryForDelivery", PolicySwitch.DELIVERED,
          "advisoryForDispatched", PolicySwitch.DISPATCHED,
          "advisoryForConsumed", PolicySwitch.CONSUMED,
          "advisoryForDiscardingMessages", PolicySwitch.DISCARDED,
          "sendAdvisoryIfNoConsumers", PolicySwitch.NO_CONSUMERS,
          "advisoryForSlowConsumers", PolicySwitch.SLOW_CONSUMERS,
          "advisoryForFastProducers", PolicySwitch.FAST_PRODUCERS,
          // A misspelling that tutorials carry.
          "advisdoryForFastProducers", PolicySwitch.FAST_PRODUCERS,
          "advisoryWhenFull", PolicySwitch.FULL);

  private PolicyReader() {}

  static Policy read(Element entry) {
    Policy.Builder builder = Policy.builder();
    entry.value("prioritizedMessages", Values::flag).ifPresent(builder::prioritizedMessages);
    entry.value("persistJMSRedelivered", Values::flag).ifPresent(builder::persistJmsRedelivered);
    entry
        .value("expireMessagesPeriod", Values::millis)
        .ifPresent(builder::expireMessagesPeriodMillis);
    entry.value("producerFlowControl", Values::flag).ifPresent(builder::producerFlowControl);
    entry.value("memoryLimit", Values::bytes).ifPresent(builder::memoryLimitBytes);
    entry.value("includeBodyForAdvisory", Values::flag).ifPresent(builder::includeBodyForAdvisory);
    entry
        .choice("pendingMessageLimitStrategy")
        .flatMap(PolicyReader::pendingLimit)
        .ifPresent(builder::pendingLimit);
    boolean queueCursor = hasCursor(entry, "pendingQueuePolicy", "vmQueueCursor");
    boolean topicCursor = hasCursor(entry, "pendingSubscriberPolicy", "vmCursor");
    Policy policy =
        builder
            .memoryCursor(queueCursor || topicCursor)
            .prefetch(prefetch(entry))
            .advisories(advisories(entry))
            .build();
    if (policy.memoryLimitBytes() > 0 && !policy.capsBacklog()) {
      entry.judgeAttribute("memoryLimit", Verdict.HONOURED, "a larger backlog spills to disk");
    }
    PolicyRules.apply(entry);
    return policy;
  }

  private static Prefetch prefetch(Element entry) {
    Function<String, Integer> count = Values.intIn(0, Integer.MAX_VALUE);
    Prefetch defaults = Prefetch.CLIENT_DEFAULTS;
    return new Prefetch(
        entry.value("queuePrefetch", count).orElse(defaults.queue()),
        entry.value("queueBrowserPrefetch", count).orElse(defaults.browser()),
        entry.value("topicPrefetch", count).orElse(defaults.topic()),
        entry.value("durableTopicPrefetch", count).orElse(defaults.durableTopic()));
  }

  private static Set<PolicySwitch> advisories(Element entry) {
    Set<PolicySwitch> on = EnumSet.noneOf(PolicySwitch.class);
    SWITCHES.forEach(
        (name, advisory) -> {
          if (entry.value(name, Values::flag).orElse(false)) {
            on.add(advisory);
          }
        });
    return Set.copyOf(on);
  }

  private static Optional<PendingLimit> pendingLimit(Element strategy) {
    Optional<PendingLimit> constant =
        strategy
            .child("constantPendingMessageLimitStrategy")
            .flatMap(element -> element.value("limit", Values.intIn(-1, Integer.MAX_VALUE)))
            .map(PendingLimit.Constant::new);
    Optional<PendingLimit> multiple =
        strategy
            .child("prefetchRatePendingMessageLimitStrategy")
            .map(element -> element.value("multiplier", Values::decimal).orElse(0.5))
            .map(PendingLimit.PrefetchMultiple::new);
    return constant.or(() -> multiple);
  }

  private static boolean hasCursor(Element entry, String holderName, String cursorName) {
    Optional<Element> holder = entry.choice(holderName);
    holder.ifPresent(element -> element.apply(PolicyRules.CURSORS));
    return holder.flatMap(element -> element.child(cursorName)).isPresent();
  }
}

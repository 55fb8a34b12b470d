package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;

import io.heraldmq.engine.config.PendingLimit;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.config.PolicySwitch;
import io.heraldmq.engine.config.Prefetch;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.EnumSet;
import java.util.List;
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

  /** {@code looksForIdle} tells whether the broker ever looks for idle destinations. */
  static Policy read(Element entry, boolean looksForIdle) {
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
    readDispatch(entry, builder);
    readStrategies(entry, builder);
    builder.removeIdleAfterMillis(removeIdleAfterMillis(entry, looksForIdle));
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

  private static void readDispatch(Element entry, Policy.Builder builder) {
    entry
        .value("allConsumersExclusiveByDefault", Values::flag)
        .ifPresent(builder::allConsumersExclusive);
    entry.value("useConsumerPriority", Values::flag).ifPresent(builder::useConsumerPriority);
    entry.value("strictOrderDispatch", Values::flag).ifPresent(builder::strictOrder);
    entry
        .value("consumersBeforeDispatchStarts", Values.intIn(0, Integer.MAX_VALUE))
        .ifPresent(builder::consumersBeforeDispatch);
    entry
        .value("timeBeforeDispatchStarts", Values::millis)
        .ifPresent(builder::millisBeforeDispatch);
    entry.value("alwaysRetroactive", Values::flag).ifPresent(builder::alwaysRetroactive);
  }

  private static void readStrategies(Element entry, Policy.Builder builder) {
    entry
        .choice("deadLetterStrategy")
        .map(BeansReader::inline)
        .flatMap(DeadLetterReader::read)
        .ifPresent(builder::deadLetters);
    entry
        .choice("subscriptionRecoveryPolicy")
        .map(BeansReader::inline)
        .flatMap(RecoveryReader::read)
        .ifPresent(builder::recovery);
    entry
        .choice("slowConsumerStrategy")
        .map(BeansReader::inline)
        .flatMap(SlowConsumerReader::read)
        .ifPresent(builder::slowConsumers);
  }

  private static long removeIdleAfterMillis(Element entry, boolean looksForIdle) {
    String name = "inactiveTimeoutBeforeGC";
    String oldName = "inactiveTimoutBeforeGC";
    Optional<Long> millis = entry.value(name, Values::millis);
    Optional<Long> oldMillis = entry.value(oldName, Values::millis);
    if (!entry.value("gcInactiveDestinations", Values::flag).orElse(false)) {
      entry.apply(List.of(notNeeded(name + " " + oldName, "gcInactiveDestinations is off")));
      return Policy.DEFAULT.removeIdleAfterMillis();
    }
    if (millis.isPresent()) {
      entry.judgeAttribute(oldName, Verdict.NOT_NEEDED, name + " takes its place");
    }
    if (!looksForIdle) {
      entry.judgeAttribute(
          "gcInactiveDestinations",
          Verdict.WARNED,
          "nothing is removed, as in Classic; set schedulePeriodForDestinationPurge on <broker>");
    }
    return millis.or(() -> oldMillis).orElse(60_000L);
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

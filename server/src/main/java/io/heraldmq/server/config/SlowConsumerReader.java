package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;

import io.heraldmq.engine.config.SlowConsumerStrategy;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import java.util.List;
import java.util.Optional;

/** Reads {@code <slowConsumerStrategy>}. */
final class SlowConsumerReader {
  private static final long DEFAULT_MILLIS = 30_000;

  private static final List<Rule> RULES =
      List.of(
          BrokerRules.WIRING,
          notNeeded("name", "only Classic's log uses it"),
          Rule.warn("ignoreNetworkConsumers", "Herald never closes a bridge for being slow")
              .unless(true));

  private SlowConsumerReader() {}

  static Optional<SlowConsumerStrategy> read(Element holder) {
    return holder
        .child("abortSlowConsumerStrategy")
        .map(element -> strategy(element, 0, true))
        .or(() -> holder.child("abortSlowAckConsumerStrategy").flatMap(SlowConsumerReader::byAcks));
  }

  private static Optional<SlowConsumerStrategy> byAcks(Element element) {
    long ackAgeMillis = element.value("maxTimeSinceLastAck", Values::bound).orElse(DEFAULT_MILLIS);
    boolean ignoreIdle = element.value("ignoreIdleConsumers", Values::flag).orElse(true);
    // To the engine, an age of 0 would select the other strategy.
    SlowConsumerStrategy strategy = strategy(element, Math.max(1, ackAgeMillis), ignoreIdle);
    return ackAgeMillis < 0 ? Optional.empty() : Optional.of(strategy);
  }

  private static SlowConsumerStrategy strategy(
      Element element, long ackAgeMillis, boolean ignoreIdle) {
    element.apply(RULES);
    return new SlowConsumerStrategy(
        ackAgeMillis,
        ignoreIdle,
        element.value("checkPeriod", Values.longIn(1, Long.MAX_VALUE)).orElse(DEFAULT_MILLIS),
        element.value("maxSlowDuration", Values::bound).orElse(DEFAULT_MILLIS),
        element.value("maxSlowCount", Values::bound).orElse(-1L),
        element.value("abortConnection", Values::flag).orElse(false));
  }
}

package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;

import io.heraldmq.engine.config.DeadLetterStrategy;
import io.heraldmq.engine.config.DeadLetterStrategy.Discard;
import io.heraldmq.engine.config.DeadLetterStrategy.Individual;
import io.heraldmq.engine.config.DeadLetterStrategy.Naming;
import io.heraldmq.engine.config.DeadLetterStrategy.Shared;
import io.heraldmq.engine.config.DeadLetterStrategy.Target;
import io.heraldmq.message.Destination;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;
import java.util.Optional;

/** Reads {@code <deadLetterStrategy>}. */
final class DeadLetterReader {
  private static final List<Rule> AUDIT =
      List.of(
          notNeeded(
              "enableAudit maxAuditDepth maxProducersToAudit",
              "it tunes Classic's search for duplicates"));

  private static final List<Rule> DISCARDING =
      List.of(
          notNeeded(
              "processExpired processNonPersistent expiration deadLetterQueue",
              "every dead letter is dropped"));

  private DeadLetterReader() {}

  static Optional<DeadLetterStrategy> read(Element holder) {
    return holder
        .child("sharedDeadLetterStrategy")
        .map(element -> strategy(element, shared(element)))
        .or(
            () ->
                holder
                    .child("individualDeadLetterStrategy")
                    .map(element -> strategy(element, individual(element))))
        .or(() -> holder.child("discarding").map(DeadLetterReader::discarding));
  }

  private static DeadLetterStrategy strategy(Element element, Target target) {
    element.apply(AUDIT);
    DeadLetterStrategy defaults = DeadLetterStrategy.DEFAULT;
    return new DeadLetterStrategy(
        target,
        element.value("processExpired", Values::flag).orElse(defaults.processExpired()),
        element.value("processNonPersistent", Values::flag).orElse(defaults.processNonPersistent()),
        element.value("expiration", Values::millis).orElse(defaults.expirationMillis()));
  }

  private static Target shared(Element element) {
    Optional<Element> holder = element.choice("deadLetterQueue").map(BeansReader::inline);
    List<Destination> named = holder.map(DestinationsReader::targetsIn).orElse(List.of());
    if (named.size() > 1) {
      holder.orElseThrow().judge(Verdict.INVALID, "must name only one destination");
    }
    return new Shared(named.stream().findFirst().orElse(DeadLetterStrategy.SHARED_QUEUE));
  }

  private static Target individual(Element element) {
    return new Individual(
        naming(element, "queue", "useQueueForQueueMessages", Naming.FOR_QUEUES),
        naming(element, "topic", "useQueueForTopicMessages", Naming.FOR_TOPICS),
        element.value("destinationPerDurableSubscriber", Values::flag).orElse(false));
  }

  private static Naming naming(Element element, String kind, String toQueue, Naming defaults) {
    return new Naming(
        element.value(kind + "Prefix", DestinationsReader::plainAffix).orElse(defaults.prefix()),
        element.value(kind + "Suffix", DestinationsReader::plainAffix).orElse(defaults.suffix()),
        element.value(toQueue, Values::flag).orElse(defaults.toQueue()));
  }

  private static DeadLetterStrategy discarding(Element element) {
    element.apply(AUDIT);
    element.apply(DISCARDING);
    return new DeadLetterStrategy(new Discard(), false, false, 0);
  }
}

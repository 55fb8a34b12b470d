package io.heraldmq.engine;

import io.heraldmq.engine.config.DeadLetterStrategy;
import io.heraldmq.engine.config.Redelivery;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.engine.view.Trace;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.Entry;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Ends or retries the messages that expired or that a consumer gave up on. Each move is atomic. */
final class DeadLetters {
  /** On a dead letter from a durable subscription: which, so that a retry reaches no other. */
  static final String SUBSCRIBER = "originalSubscriber";

  private static final int RETRIES_PER_TICK = 256;

  // A transacted stock client poisons, unseen, a message past its own limit unless it has this.
  private static final String RETRY_DELAY = "redeliveryDelay";

  private final Core core;
  private final SplittableRandom jitter = new SplittableRandom(0);

  /** What consumers gave up on while the disk had no room. Its entries stay taken. */
  private final ArrayDeque<Runnable> awaitingDisk = new ArrayDeque<>();

  DeadLetters(Core core) {
    this.core = core;
  }

  /** Whether poison has nowhere further to go from here, and so must stay. */
  boolean isLastStop(Dispatcher source) {
    return source.role == Dispatcher.Role.QUEUE
        && source.policy.deadLetters().target().isDeadEnd(source.name);
  }

  /** Whether it would become a dead letter for which the disk has no room yet. */
  boolean mustWaitToExpire(Dispatcher source, Message message) {
    return lacksDiskFor(message)
        && strategyFor(message).processExpired()
        && targetFor(source, message) != null;
  }

  void onTick() {
    if (!awaitingDisk.isEmpty() && core.store.lackOfDiskFor(0) == null) {
      for (int left = Math.min(RETRIES_PER_TICK, awaitingDisk.size()); left > 0; left--) {
        awaitingDisk.remove().run();
      }
    }
  }

  void expire(Dispatcher source, Entry entry) {
    read(
        source,
        entry,
        message -> {
          if (message != null) {
            expire(source, entry, message);
          }
        });
  }

  void expire(Dispatcher source, Entry entry, Message message) {
    long lateMillis = message.brokerInTime() - message.expiration();
    String cause =
        lateMillis <= 0
            ? "Message Expired"
            : "Message Expired %d ms before it reached the broker. Is the sender's clock behind?"
                .formatted(lateMillis);
    source.counters.expired++;
    announce(EventType.MESSAGE_EXPIRED, message, cause);
    core.tracing.onTrouble(Trace.Kind.EXPIRED, message, "Expired in " + message.destination());
    end(source, entry, message, cause, strategyFor(message).processExpired());
  }

  /** Hands over the message once the disk has room to move it, or null if none is left to move. */
  void read(Dispatcher source, Entry entry, java.util.function.Consumer<@Nullable Message> then) {
    if (source.role == Dispatcher.Role.ADVISORIES) {
      // An advisory about an advisory would feed itself.
      source.consume(entry, null);
      then.accept(null);
      return;
    }
    entry.read(
        message -> {
          if (message == null) {
            then.accept(null);
            return;
          }
          Message presented = source.present(message);
          if (lacksDiskFor(message) && mayBeWrittenAgain(source, presented)) {
            awaitingDisk.add(() -> read(source, entry, then));
          } else {
            then.accept(presented);
            core.turns.request();
          }
        });
  }

  private boolean lacksDiskFor(Message message) {
    return core.store.lackOfDiskFor(message.footprintBytes()) != null;
  }

  private boolean mayBeWrittenAgain(Dispatcher source, Message message) {
    return targetFor(source, message) != null
        || core.config.redelivery().ruleFor(source.name).isPresent();
  }

  void poison(Dispatcher source, Entry entry, Message message, String cause) {
    Redelivery redelivery = core.config.redelivery();
    if (source.name.kind() != Destination.Kind.QUEUE || source.role != Dispatcher.Role.QUEUE) {
      end(source, entry, message, cause, true);
      return;
    }
    Optional<Redelivery.Rule> rule = redelivery.ruleFor(source.name);
    if (rule.isEmpty()) {
      end(source, entry, message, cause, redelivery.deadLetterWithoutRule());
    } else if (rule.get().maxTries() >= 0 && message.redeliveryCount() >= rule.get().maxTries()) {
      end(source, entry, message, cause, redelivery.deadLetterAfterLastTry());
    } else {
      entry.remove();
      source.counters.dequeued++;
      retry(message, rule.get());
    }
  }

  private void retry(Message message, Redelivery.Rule rule) {
    int tries = Math.max(0, message.redeliveryCount());
    long delayMillis =
        (long) (rule.delayAfter(tries) * (1 + rule.jitter() * jitter.nextDouble(-1, 1)));
    Message again =
        message.toBuilder()
            .redeliveryCount(tries + 1)
            .properties(
                MessageProperties.with(message.properties(), Map.of(RETRY_DELAY, delayMillis)))
            .build();
    core.tracing.onTrouble(
        Trace.Kind.REDELIVERY_SCHEDULED,
        message,
        "Its consumer gave up, and the broker tries again in %d ms".formatted(delayMillis));
    core.scheduler.retryLater(again, Math.max(0, delayMillis));
  }

  private void end(Dispatcher source, Entry entry, Message message, String cause, boolean keep) {
    entry.remove();
    source.counters.dequeued++;
    Destination target = keep ? targetFor(source, message) : null;
    if (target == null) {
      announce(EventType.MESSAGE_DISCARDED, message, cause);
      core.tracing.onTrouble(Trace.Kind.DISCARDED, message, "Discarded: " + cause);
      return;
    }
    core.tracing.onTrouble(
        Trace.Kind.DEAD_LETTERED, message, "Dead-lettered to " + target + ": " + cause);
    Map<String, Object> notes = new HashMap<>();
    notes.put("originalExpiration", message.expiration());
    notes.put("dlqDeliveryFailureCause", cause);
    if (source.subscriber != null) {
      notes.put(SUBSCRIBER, source.subscriber);
    }
    if (!message.persistent()) {
      notes.put("originalDeliveryMode", "NON_PERSISTENT");
    }
    // With its ID, a dead letter that someone sends back to its queue would be dropped as a repeat.
    byte[] properties = message.properties();
    Object onceId = MessageProperties.get(properties, SendOnce.PROPERTY);
    if (onceId != null) {
      notes.put("originalDuplicateId", onceId);
      properties = MessageProperties.without(properties, Set.of(SendOnce.PROPERTY));
    }
    long nowMillis = core.clock.epochMillis();
    long lifeMillis = strategyFor(message).expirationMillis();
    core.router.publishOwn(
        message.toBuilder()
            .destination(target)
            .originalDestination(message.destination())
            .persistent(true)
            .expiration(lifeMillis > 0 ? nowMillis + lifeMillis : 0)
            .redeliveryCount(0)
            .properties(MessageProperties.with(properties, notes))
            .build());
    announce(EventType.MESSAGE_DEAD_LETTERED, message, cause);
  }

  private @Nullable Destination targetFor(Dispatcher source, Message message) {
    DeadLetterStrategy strategy = strategyFor(message);
    Destination from = message.destination();
    boolean plainSubscriber =
        source.role == Dispatcher.Role.SUBSCRIPTION && !source.backlog.isDurable();
    if (plainSubscriber
        || !(message.persistent() || strategy.processNonPersistent())
        || strategy.target().isDeadEnd(from)
        || core.config.deadLetterDrops().covers(from)) {
      return null;
    }
    return strategy.target().of(from, source.subscriber);
  }

  private DeadLetterStrategy strategyFor(Message message) {
    return core.destinations.policyOf(message.destination()).deadLetters();
  }

  private void announce(EventType type, Message message, String reason) {
    core.events.accept(new Event.OfMessage(type, message.destination(), message, reason));
  }
}

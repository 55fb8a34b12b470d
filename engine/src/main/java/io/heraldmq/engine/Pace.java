package io.heraldmq.engine;

import io.heraldmq.engine.config.SlowConsumerStrategy;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;

/** Judges whether one consumer keeps up, and closes it if its destination's policy says so. */
final class Pace {
  private final Core core;
  private final Consumer consumer;

  /** Its prefetch is full with more waiting, and it has not caught up since. */
  private boolean slow;

  private long ackCount;
  private long ackCountAtLastLook;
  private long lastAckMillis;
  private long checkedMillis;
  private long slowChecks;
  private long slowSpells;

  Pace(Core core, Consumer consumer) {
    this.core = core;
    this.consumer = consumer;
    lastAckMillis = core.clock.steadyMillis();
    checkedMillis = lastAckMillis;
  }

  boolean isSlow() {
    return slow;
  }

  void onAcknowledged() {
    ackCount++;
  }

  /** A topic's subscriber may be a further prefetch behind before it counts as slow. */
  void afterDispatch(Dispatcher source) {
    long waiting = source.backlog.waitingCount();
    int free = consumer.freeWindow();
    boolean behind =
        source.role == Dispatcher.Role.QUEUE
            ? free == 0
            : waiting > (long) consumer.prefetch() + free;
    if (waiting == 0) {
      slow = false;
    } else if (behind && !slow && consumer.prefetch() > 0) {
      slow = true;
      String reason =
          "its prefetch of %d is full, and more is waiting".formatted(consumer.prefetch());
      core.events.accept(
          new Event.OfConsumer(
              EventType.CONSUMER_SLOW, consumer.client.details(), consumer.details, reason));
    }
  }

  void check(SlowConsumerStrategy strategy, long steadyMillis) {
    if (ackCount != ackCountAtLastLook
        || (strategy.ignoreIdle() && consumer.unacknowledgedCount() == 0)) {
      lastAckMillis = steadyMillis;
    }
    ackCountAtLastLook = ackCount;
    if (steadyMillis - checkedMillis < strategy.checkPeriodMillis()) {
      return;
    }
    checkedMillis = steadyMillis;
    long silentMillis = steadyMillis - lastAckMillis;
    // A queue's consumer that works steadily through a long backlog is not at fault.
    boolean stuck =
        consumer.details.destination().isTopic() || silentMillis >= strategy.checkPeriodMillis();
    boolean slowNow =
        strategy.maxAckAgeMillis() > 0 ? silentMillis > strategy.maxAckAgeMillis() : slow && stuck;
    slowChecks = slowNow ? slowChecks + 1 : 0;
    slowSpells += slowChecks == 1 ? 1 : 0;
    boolean tooLong =
        strategy.maxSlowMillis() > 0
            && slowChecks * strategy.checkPeriodMillis() >= strategy.maxSlowMillis();
    boolean tooOften = strategy.maxSlowCount() > 0 && slowSpells >= strategy.maxSlowCount();
    if (tooLong || tooOften) {
      consumer.client.abort(
          consumer,
          "it was too slow for the policy of " + consumer.details.destination(),
          strategy.abortConnection());
    }
  }
}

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
  private long slowSinceMillis;
  private long silentChecks;
  private long slowSpells;
  private boolean spellCounted;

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
      slowSinceMillis = core.clock.steadyMillis();
      spellCounted = false;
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
    boolean atFault =
        strategy.maxAckAgeMillis() > 0
            ? hasStoppedAcknowledging(strategy, steadyMillis)
            : hasFallenBehind(strategy, steadyMillis);
    if (atFault) {
      consumer.client.abort(
          consumer,
          "it was too slow for the policy of " + consumer.details.destination(),
          strategy.abortConnection());
    }
  }

  /** As in ActiveMQ, each check in a row that finds it silent counts as one time and one period. */
  private boolean hasStoppedAcknowledging(SlowConsumerStrategy strategy, long steadyMillis) {
    boolean silent = steadyMillis - lastAckMillis > strategy.maxAckAgeMillis();
    silentChecks = silent ? silentChecks + 1 : 0;
    return exceeds(strategy, silentChecks * strategy.checkPeriodMillis(), silentChecks);
  }

  private boolean hasFallenBehind(SlowConsumerStrategy strategy, long steadyMillis) {
    long sinceMillis = slowSinceMillis;
    if (consumer.details.destination().isQueue()) {
      // One that works steadily through a long backlog is not at fault.
      sinceMillis = Math.max(sinceMillis, lastAckMillis);
      if (consumer.freeWindow() > 0 || steadyMillis - sinceMillis < strategy.checkPeriodMillis()) {
        spellCounted = false;
        return false;
      }
    }
    if (slow && !spellCounted) {
      spellCounted = true;
      slowSpells++;
    }
    return slow && exceeds(strategy, steadyMillis - sinceMillis, slowSpells);
  }

  private static boolean exceeds(SlowConsumerStrategy strategy, long slowMillis, long slowCount) {
    return (strategy.maxSlowMillis() > 0 && slowMillis >= strategy.maxSlowMillis())
        || (strategy.maxSlowCount() > 0 && slowCount >= strategy.maxSlowCount());
  }
}

package io.heraldmq.engine;

import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import java.util.List;

/** A destination that exists. */
abstract sealed class Place permits Queue, Topic, Schedules {
  final Destination name;
  Policy policy;
  boolean removed;

  /** How many consumers have come, ever. */
  long joinCount;

  /** How many sends to it have had to wait for space. */
  long blockedSends;

  Place(Destination name, Policy policy) {
    this.name = name;
    this.policy = policy;
  }

  /** The backlogs that take this message. */
  abstract List<Dispatcher> takers(Message message);

  /** The backlogs that could take one. */
  abstract List<Dispatcher> dispatchers();

  /** Whether a message sent now could have to wait here. */
  abstract boolean keepsMessages();

  /** Whether a persistent one could go to the journal. */
  abstract boolean storesMessages();

  /** The footprint of the longest backlog of messages that are not in the journal. */
  long transientBytes() {
    return dispatchers().stream().mapToLong(each -> each.backlog.transientBytes()).max().orElse(0);
  }

  boolean isInUse() {
    return dispatchers().stream().anyMatch(Dispatcher::hasConsumers);
  }

  boolean isEmpty() {
    return dispatchers().stream().allMatch(each -> each.backlog.size() == 0);
  }

  /** Rises with each message and each consumer. */
  long activity() {
    return joinCount + dispatchers().stream().mapToLong(each -> each.counters.enqueued).sum();
  }
}

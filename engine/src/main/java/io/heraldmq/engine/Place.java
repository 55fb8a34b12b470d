package io.heraldmq.engine;

import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import java.util.List;

/** A destination that exists. */
abstract sealed class Place permits Queue, Topic {
  final Destination name;
  final Policy policy;

  Place(Destination name, Policy policy) {
    this.name = name;
    this.policy = policy;
  }

  /** The backlogs that take this message. */
  abstract List<Dispatcher> takers(Message message);

  /** Whether a message sent now could have to wait here. */
  abstract boolean keepsMessages();

  /** Whether a persistent one could go to the journal. */
  abstract boolean storesMessages();

  /** The footprint of the longest backlog of messages that are not in the journal. */
  abstract long transientBytes();

  abstract boolean isInUse();
}

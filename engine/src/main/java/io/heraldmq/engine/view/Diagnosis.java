package io.heraldmq.engine.view;

import java.util.List;

/** Why a queue is not moving. With no cause, the summary says that it is empty or that it moves. */
public record Diagnosis(DestinationView queue, String summary, List<Cause> causes) {
  /** In the order in which they are reported. */
  public enum Kind {
    PAUSED,
    BRIDGE_DOWN,
    IN_DOUBT,
    BRIDGE_REFUSED,
    BRIDGE_BLOCKED,
    OUT_OF_REACH,
    NO_CONSUMER,
    AWAITING_CONSUMERS,
    NOT_STARTED,
    NOT_READING,
    UNACKNOWLEDGED,
    GIVEN_UP,
    NOT_PULLING,
    EXCLUSIVE_BUSY,
    GROUP_BUSY,
    NO_SELECTOR_MATCHES,
    PREPARED_TRANSACTION,
    OPEN_TRANSACTION,
    PRODUCERS_BLOCKED,
    SLOW_CONSUMER
  }

  public record Cause(Kind kind, String text, List<String> evidence, String remedy) {}
}

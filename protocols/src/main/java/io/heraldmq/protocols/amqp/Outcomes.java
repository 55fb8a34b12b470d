package io.heraldmq.protocols.amqp;

import io.heraldmq.engine.Ack;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.jspecify.annotations.Nullable;

/** Restates what a receiver says of a delivery as an acknowledgement. */
final class Outcomes {
  private static final int MOST_CAUSE_CHARACTERS = 1_000;

  private Outcomes() {}

  static Ack.Type typeOf(Outcome outcome) {
    if (outcome instanceof Accepted) {
      return Ack.Type.CONSUMED_ONE;
    } else if (outcome instanceof Rejected) {
      return Ack.Type.POISON;
    } else if (outcome instanceof Modified modified && modified.isUndeliverableHere()) {
      return Ack.Type.POISON;
    } else if (outcome instanceof Modified modified && modified.isDeliveryFailed()) {
      return Ack.Type.FAILED;
    }
    return Ack.Type.RELEASED;
  }

  static @Nullable String causeOf(Outcome outcome) {
    if (!(outcome instanceof Rejected rejected) || rejected.getError() == null) {
      return null;
    }
    String cause = rejected.getError().getCondition() + ": " + rejected.getError().getDescription();
    return cause.substring(0, Math.min(cause.length(), MOST_CAUSE_CHARACTERS));
  }
}

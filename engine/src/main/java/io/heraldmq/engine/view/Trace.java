package io.heraldmq.engine.view;

import io.heraldmq.message.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the messages with one message ID or correlation ID.
 *
 * @param steps oldest first
 * @param locations where they are now
 * @param truncated whether there were too many steps or locations to give them all
 * @param searchedEverywhere false if time ran out before every backlog had been looked through
 */
public record Trace(
    String id,
    String summary,
    List<Step> steps,
    List<Location> locations,
    boolean truncated,
    boolean searchedEverywhere) {

  /** Stored by name. */
  public enum Kind {
    SENT,
    ROUTED,
    SCHEDULED,
    DELIVERED,
    ROLLED_BACK,
    REDELIVERED,
    RETURNED,
    ACKNOWLEDGED,
    FORWARDED,
    EXPIRED,
    DEAD_LETTERED,
    DISCARDED,
    REDELIVERY_SCHEDULED,
    MOVED,
    COPIED,
    RETRIED,
    DELETED,
    PURGED
  }

  /** The client ID, user and address are those of the client or operator that took the step. */
  public record Step(
      long timeMillis,
      Kind kind,
      String messageId,
      @Nullable String correlationId,
      Destination destination,
      String text,
      @Nullable String clientId,
      @Nullable String userName,
      @Nullable String remoteAddress) {

    /** Without the correlation ID, or a consumer's exception, which may quote the message. */
    public Step withoutContent() {
      String shown =
          switch (kind) {
            case DEAD_LETTERED -> "Dead-lettered from " + destination;
            case DISCARDED -> "Discarded from " + destination;
            default -> text;
          };
      return new Step(
          timeMillis, kind, messageId, null, destination, shown, clientId, userName, remoteAddress);
    }
  }

  public enum State {
    WAITING,
    IN_FLIGHT,
    SCHEDULED
  }

  /** The subscriber is a durable subscription's client ID and name, with a colon between. */
  public record Location(
      String messageId,
      Destination destination,
      @Nullable String subscriber,
      State state,
      long arrivedMillis) {}
}

package io.heraldmq.openwire;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.ProducerId;
import org.jspecify.annotations.Nullable;

/**
 * Closes a connection, session, consumer or producer, and all beneath it.
 *
 * @param lastDeliveredSequenceId the broker's number for the last message that the application saw,
 *     {@link #NONE_DELIVERED} or {@link #UNKNOWN}
 */
public record RemoveInfo(
    int commandId, boolean responseRequired, Target target, long lastDeliveredSequenceId)
    implements Command {
  public static final long NONE_DELIVERED = -1;
  public static final long UNKNOWN = -2;

  public sealed interface Target {
    /** The ID of what is closed. */
    Object id();
  }

  public record Connection(String id) implements Target {}

  public record Session(SessionId id) implements Target {}

  public record Consumer(ConsumerId id) implements Target {}

  public record Producer(ProducerId id) implements Target {}

  /** As an advisory shows it. */
  public RemoveInfo(Target target) {
    this(0, false, target, UNKNOWN);
  }

  static RemoveInfo read(StructureReader in) {
    return new RemoveInfo(
        in.int32(), in.flag(), target(in.cached(Object.class)), in.has(5) ? in.int64() : UNKNOWN);
  }

  private static Target target(@Nullable Object id) {
    if (id instanceof ConnectionId connection) {
      return new Connection(connection.value());
    } else if (id instanceof SessionId session) {
      return new Session(session);
    } else if (id instanceof ConsumerId consumer) {
      return new Consumer(consumer);
    } else if (id instanceof ProducerId producer) {
      return new Producer(producer);
    }
    throw new MalformedFrameException(
        "A removal names no connection, session, consumer or producer");
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(
        target instanceof Connection connection ? new ConnectionId(connection.id()) : target.id());
    if (out.has(5)) {
      out.int64(lastDeliveredSequenceId);
    }
  }
}

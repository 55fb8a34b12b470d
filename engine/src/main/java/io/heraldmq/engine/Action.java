package io.heraldmq.engine;

import io.heraldmq.engine.view.Trace;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import org.jspecify.annotations.Nullable;

/** What an operator has done to each selected message. */
interface Action {
  /** The name that events give it. */
  String name();

  /** As in "3 messages were ...". */
  String pastTense();

  Trace.Kind step();

  default @Nullable Destination target() {
    return null;
  }

  /** Whether the message leaves its queue. */
  default boolean removes() {
    return true;
  }

  /**
   * Puts the message where it is to go, and says in words where that is. Null if it cannot go
   * anywhere, and must stay.
   */
  @Nullable String apply(Message message) throws Refusal;

  /** Puts it on that one queue, and not on those that a send there would be forwarded to. */
  static void put(Core core, Message message) throws Refusal {
    Controls.checkSpace(
        core, core.destinations.obtainForBroker(message.destination()), message.persistent());
    core.router.publishAgain(
        message.toBuilder().brokerInTime(core.clock.epochMillis()).redeliveryCount(0).build());
  }

  record Move(Core core, Destination target) implements Action {
    @Override
    public String name() {
      return "move";
    }

    @Override
    public String pastTense() {
      return "moved";
    }

    @Override
    public Trace.Kind step() {
      return Trace.Kind.MOVED;
    }

    @Override
    public String apply(Message message) throws Refusal {
      put(core, message.routedTo(target));
      return "Moved from " + message.destination() + " to " + target;
    }
  }

  record Copy(Core core, Destination target) implements Action {
    @Override
    public String name() {
      return "copy";
    }

    @Override
    public String pastTense() {
      return "copied";
    }

    @Override
    public Trace.Kind step() {
      return Trace.Kind.COPIED;
    }

    @Override
    public boolean removes() {
      return false;
    }

    /** With the same ID, a failover client would take a second copy for a duplicate. */
    @Override
    public String apply(Message message) throws Refusal {
      MessageId id = core.newMessageId();
      put(core, message.routedTo(target).toBuilder().id(id).build());
      return "Copied to " + target + " as " + id;
    }
  }

  record Remove(String name, String pastTense, Trace.Kind step, String words) implements Action {
    static final Remove PURGE = new Remove("purge", "purged", Trace.Kind.PURGED, "Purged from ");
    static final Remove DELETE =
        new Remove("deleteMessages", "deleted", Trace.Kind.DELETED, "Deleted from ");
    static final Remove UNSCHEDULE =
        new Remove("unschedule", "unscheduled", Trace.Kind.DELETED, "Taken off the schedule for ");

    @Override
    public String apply(Message message) {
      return words + message.destination();
    }
  }
}

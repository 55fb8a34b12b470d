package io.heraldmq.admin.jmx;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Caller;
import io.heraldmq.admin.Changes;
import io.heraldmq.admin.Job;
import io.heraldmq.engine.view.Progress;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.message.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who calls an operation, and with what. */
record Invocation(Admin admin, Caller caller, List<@Nullable Object> arguments) {
  Changes changes() {
    return admin.changesBy(caller);
  }

  <V> V argument(int index, Class<V> type) {
    Object value = arguments.get(index);
    if (!type.isInstance(value)) {
      throw AdminException.invalid(
          "Argument %d must be of the type %s".formatted(index + 1, type.getSimpleName()));
    }
    return type.cast(requireNonNull(value));
  }

  String text(int index) {
    return argument(index, String.class);
  }

  Destination queue(int index) {
    return Destination.parse(text(index), Destination.Kind.QUEUE);
  }

  Selection message() {
    return Selection.ofId(text(0));
  }

  /** By a selector that comes first, if at all, and a count that may come last. */
  Selection matching() {
    if (arguments.isEmpty()) {
      return Selection.ALL;
    }
    // To ActiveMQ, a count of 0 or less is no limit.
    long max =
        arguments.get(arguments.size() - 1) instanceof Integer n && n > 0 ? n : Long.MAX_VALUE;
    return new Selection(Admin.selector(optionalText(0)), null, max);
  }

  @Nullable String optionalText(int index) {
    return arguments.get(index) == null ? null : text(index);
  }

  /** Waits for the job's end, and gives how many messages it changed. */
  static int finish(Job job) {
    Progress end = job.await();
    if (end.state() != Progress.State.DONE) {
      throw new AdminException(
          AdminException.Kind.CONFLICT,
          "Stopped after %d messages: %s"
              .formatted(end.changed(), requireNonNullElse(end.error(), "it was cancelled")));
    }
    return BeanType.saturated(end.changed());
  }
}

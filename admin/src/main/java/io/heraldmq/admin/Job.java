package io.heraldmq.admin;

import io.heraldmq.engine.Operation;
import io.heraldmq.engine.view.Progress;
import io.heraldmq.message.Destination;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An operator's work on many messages, while it runs and for a while after. */
public final class Job {
  private static final Duration FOR_EVER = Duration.ofMillis(Long.MAX_VALUE);

  /** What was asked for, and by whom. */
  public record Order(
      long id,
      String action,
      @Nullable Destination destination,
      @Nullable Destination target,
      @Nullable String userName,
      long startedMillis) {}

  private final Order order;
  private final Operation operation;
  private final EngineCalls calls;

  Job(Order order, Operation operation, EngineCalls calls) {
    this.order = order;
    this.operation = operation;
    this.calls = calls;
  }

  public Order order() {
    return order;
  }

  public Progress progress() {
    return operation.progress();
  }

  /** Waits until it has ended and its changes are on disk. */
  public Progress await() {
    return await(FOR_EVER);
  }

  /** As {@link #await()}, but it may still be running. */
  public Progress await(Duration patience) {
    return calls.awaitUpTo(operation.ended(), patience).orElseGet(operation::progress);
  }

  boolean isRunning() {
    return progress().state() == Progress.State.RUNNING;
  }

  Operation operation() {
    return operation;
  }
}

package io.heraldmq.store.log;

import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Runs file work in order on another thread, and brings each result back to the owner thread. */
public final class Worker {
  public interface Job<T> {
    T run() throws IOException;
  }

  public interface Task {
    void run() throws IOException;
  }

  private final Executor thread;
  private final Executor owner;
  private final Consumer<Throwable> onFailure;
  private final AtomicBoolean failed;

  /** A failure reaches the owner once. Nothing runs after it: a failed sync must not be retried. */
  public Worker(Executor thread, Executor owner, Consumer<Throwable> onFailure) {
    this(thread, owner, onFailure, new AtomicBoolean());
  }

  private Worker(
      Executor thread, Executor owner, Consumer<Throwable> onFailure, AtomicBoolean failed) {
    this.failed = failed;
    this.thread = thread;
    this.owner = owner;
    this.onFailure = onFailure;
  }

  /** A worker on another thread that fails together with this one. */
  public Worker siblingOn(Executor otherThread) {
    return new Worker(otherThread, owner, onFailure, failed);
  }

  public <T> void submit(Job<T> job, Consumer<T> then) {
    thread.execute(
        () -> {
          if (failed.get()) {
            return;
          }
          try {
            T result = job.run();
            owner.execute(() -> then.accept(result));
          } catch (IOException | RuntimeException | Error failure) {
            if (!failed.getAndSet(true)) {
              owner.execute(() -> onFailure.accept(failure));
            }
          }
        });
  }

  public void run(Task task, Runnable then) {
    submit(
        () -> {
          task.run();
          return then;
        },
        Runnable::run);
  }
}

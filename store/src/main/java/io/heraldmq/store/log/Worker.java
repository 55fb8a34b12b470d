package io.heraldmq.store.log;

import java.io.IOException;
import java.util.concurrent.Executor;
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
  private volatile boolean failed;

  /** A failure reaches the owner once. Nothing runs after it: a failed sync must not be retried. */
  public Worker(Executor thread, Executor owner, Consumer<Throwable> onFailure) {
    this.thread = thread;
    this.owner = owner;
    this.onFailure = onFailure;
  }

  public <T> void submit(Job<T> job, Consumer<T> then) {
    thread.execute(
        () -> {
          if (failed) {
            return;
          }
          try {
            T result = job.run();
            owner.execute(() -> then.accept(result));
          } catch (IOException | RuntimeException | Error failure) {
            failed = true;
            owner.execute(() -> onFailure.accept(failure));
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

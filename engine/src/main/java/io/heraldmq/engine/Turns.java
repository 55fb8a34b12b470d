package io.heraldmq.engine;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;

/**
 * Gathers the work that requests give rise to, so that it is done once for all that arrived
 * together: dispatch, then the disk, then one flush for each socket.
 */
final class Turns {
  /** Work that is booked at most once for a turn. */
  abstract static class Task implements Runnable {
    private boolean booked;
  }

  private static final long WORK_MILLIS_PER_TURN = 10;

  private final Clock clock;
  private final Executor engineThread;
  private final Executor afterInput;
  private final Runnable turn = this::turn;
  private final Runnable flushStore;
  private final ArrayDeque<Runnable> work = new ArrayDeque<>();
  private final ArrayDeque<Runnable> output = new ArrayDeque<>();
  private boolean requested;
  private boolean stopped;

  Turns(Executor engineThread, Executor afterInput, Clock clock, Runnable flushStore) {
    this.clock = clock;
    this.afterInput = afterInput;
    this.engineThread = engineThread;
    this.flushStore = flushStore;
  }

  void request() {
    if (!requested && !stopped) {
      requested = true;
      engineThread.execute(turn);
    }
  }

  void later(Runnable task) {
    work.add(task);
    request();
  }

  void book(Task task) {
    book(task, work);
  }

  /** Books a task for after this turn's work has gone to the store. */
  void bookOutput(Task task) {
    book(task, output);
  }

  void stop() {
    stopped = true;
  }

  private void book(Task task, ArrayDeque<Runnable> phase) {
    if (!task.booked) {
      task.booked = true;
      phase.add(task);
      request();
    }
  }

  private void turn() {
    if (stopped) {
      return;
    }
    runThoseBooked(work, WORK_MILLIS_PER_TURN);
    flushStore.run();
    runThoseBooked(output, Long.MAX_VALUE);
    requested = !work.isEmpty() || !output.isEmpty();
    if (requested) {
      afterInput.execute(turn);
    }
  }

  /** What these tasks book waits for the next turn, so that sockets are read in between. */
  private void runThoseBooked(ArrayDeque<Runnable> phase, long mostMillis) {
    boolean timed = phase.size() > 1 && mostMillis != Long.MAX_VALUE;
    long startMillis = timed ? clock.steadyMillis() : 0;
    for (int left = phase.size();
        left > 0 && (!timed || clock.steadyMillis() - startMillis < mostMillis);
        left--) {
      Runnable next = phase.remove();
      if (next instanceof Task task) {
        task.booked = false;
      }
      next.run();
    }
  }
}

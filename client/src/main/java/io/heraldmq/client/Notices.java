package io.heraldmq.client;

import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls a connection's listeners in order, on a thread that exists only while there is a call. */
final class Notices {
  // A flood of refused sends must not fill the heap behind a slow listener.
  private static final int MOST_WAITING = 1_000;

  volatile @Nullable ExceptionListener exceptionListener;
  volatile HeraldConnection.@Nullable OutageListener outageListener;
  private final Executor thread =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MILLISECONDS,
          new LinkedBlockingQueue<>(MOST_WAITING),
          work -> new Thread(work, "herald-client-notice"),
          new ThreadPoolExecutor.DiscardOldestPolicy());

  void report(JMSException problem) {
    ExceptionListener listener = exceptionListener;
    // A reply to a requester that has left is routine, and pools drop a connection that reports.
    boolean routine =
        String.valueOf(problem.getErrorCode()).endsWith("DestinationDoesNotExistException");
    if (listener != null && !routine) {
      thread.execute(() -> listener.onException(problem));
    } else {
      Errors.log("A connection met a problem that no call was waiting to hear of", problem);
    }
  }

  void tell(Consumer<HeraldConnection.OutageListener> call) {
    HeraldConnection.OutageListener listener = outageListener;
    if (listener != null) {
      thread.execute(() -> call.accept(listener));
    }
  }
}

package io.heraldmq.client;

import io.heraldmq.openwire.Command;
import jakarta.jms.CompletionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tells a session's completion listeners of their sends, in order and on a thread of its own. */
final class Completions {
  private final ConcurrentLinkedQueue<Send> sends = new ConcurrentLinkedQueue<>();
  private final boolean daemon;
  private volatile @Nullable Thread thread;
  private volatile boolean closed;

  final class Send extends Request {
    private final Message message;
    private final CompletionListener listener;

    private Send(
        Command command,
        @Nullable Transaction transaction,
        Message message,
        CompletionListener listener) {
      super(command, IfLost.REPEAT, transaction);
      this.message = message;
      this.listener = listener;
    }

    @Override
    void wake() {
      LockSupport.unpark(thread);
    }
  }

  Completions(boolean daemon) {
    this.daemon = daemon;
  }

  Send add(
      Command command,
      @Nullable Transaction transaction,
      Message message,
      CompletionListener listener) {
    if (thread == null) {
      start();
    }
    var send = new Send(command, transaction, message, listener);
    sends.add(send);
    return send;
  }

  /** For a send that failed before it left, and so throws to its caller. */
  void cancel(Send send) {
    sends.remove(send);
    send.wake();
  }

  boolean isListenerThread() {
    return Thread.currentThread().equals(thread);
  }

  /** Waits until every send so far has had its listener called. */
  synchronized void await(long millis) throws JMSException {
    if (isListenerThread()) {
      throw new IllegalStateException("A completion listener must not wait for its own session");
    }
    for (var deadline = new Deadline(millis); !sends.isEmpty() && !deadline.hasPassed(); ) {
      Deadline.await(this, deadline.nanosLeft());
    }
  }

  void close() {
    closed = true;
    LockSupport.unpark(thread);
  }

  private synchronized void start() {
    if (thread == null) {
      var started = new Thread(this::run, "herald-client-completion");
      started.setDaemon(daemon);
      thread = started;
      started.start();
    }
  }

  private void run() {
    while (!closed || !sends.isEmpty()) {
      Send next = sends.peek();
      if (next != null && next.isDone()) {
        tell(next);
        sends.remove();
      } else {
        wakeWaiters();
        // A flag that a listener left set would turn the wait into a spin.
        Thread.interrupted();
        LockSupport.park(this);
      }
    }
    wakeWaiters();
  }

  private synchronized void wakeWaiters() {
    notifyAll();
  }

  private static void tell(Send send) {
    try {
      JMSException problem = send.problem();
      if (problem == null) {
        send.listener.onCompletion(send.message);
      } else {
        send.listener.onException(send.message, problem);
      }
    } catch (RuntimeException | Error e) {
      Errors.log("A completion listener failed", e);
    }
  }
}

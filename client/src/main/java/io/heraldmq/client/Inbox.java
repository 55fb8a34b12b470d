package io.heraldmq.client;

import static java.util.Objects.requireNonNull;

import io.heraldmq.openwire.MessageDispatch;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Hands a session's messages to its receivers and listeners. Its monitor guards the session's
 * subscriptions and deliveries; the connection's reader needs it, so nobody blocks while holding
 * it.
 */
final class Inbox {
  static final long NO_WAIT = -1;
  static final long FOREVER = 0;

  final Receipts receipts;
  private final ClientConnection connection;
  private final List<Subscription> subscriptions = new ArrayList<>();
  private boolean started;
  private boolean closed;

  /** How many deliveries are on their way to the application, or with a listener. */
  private int busy;

  private int turn;
  private volatile @Nullable Thread listenerThread;
  private @Nullable Subscription withListener;

  Inbox(ClientConnection connection, int mode) {
    this.connection = connection;
    receipts = new Receipts(this, mode);
  }

  synchronized void add(Subscription subscription) throws JMSException {
    if (closed) {
      throw new IllegalStateException("The session is closed");
    }
    subscriptions.add(subscription);
  }

  /** False if it had been removed already. */
  synchronized boolean remove(Subscription subscription) {
    subscription.inUse = false;
    subscription.removed = true;
    subscription.clear();
    notifyAll();
    return subscriptions.remove(subscription);
  }

  synchronized List<Subscription> subscriptions() {
    return List.copyOf(subscriptions);
  }

  /** One that has outlived a consumer with these terms, and holds what a new one should get. */
  synchronized @Nullable Subscription revive(Terms terms) {
    for (Subscription subscription : subscriptions) {
      if (!subscription.inUse && subscription.isKeptByBroker && subscription.terms.equals(terms)) {
        subscription.inUse = true;
        return subscription;
      }
    }
    return null;
  }

  /** Those that no consumer reads and no acknowledgement is due to. */
  synchronized List<Subscription> finished() {
    return subscriptions.stream().filter(each -> !each.inUse && each.unsettled == 0).toList();
  }

  synchronized void onDispatches(
      Subscription target, List<MessageDispatch> run, FrameWriter origin) {
    for (MessageDispatch dispatch : run) {
      target.add(dispatch, origin);
    }
    notifyAll();
  }

  synchronized int waitingCount(Subscription subscription) {
    return subscription.waitingCount();
  }

  synchronized void clear(Subscription subscription) {
    subscription.clear();
  }

  synchronized void setPrefetch(Subscription subscription, int prefetch) {
    subscription.prefetch = prefetch;
    notifyAll();
  }

  synchronized void onInterrupted() {
    subscriptions.forEach(Subscription::onInterrupted);
    notifyAll();
  }

  synchronized void wake() {
    notifyAll();
  }

  synchronized void setStarted(boolean started) {
    this.started = started;
    notifyAll();
  }

  synchronized void close() {
    closed = true;
    started = false;
    notifyAll();
  }

  boolean isListenerThread() {
    return Thread.currentThread().equals(listenerThread);
  }

  /** Waits for the listener that is running, and for a receive that has its message. */
  synchronized void awaitIdle() throws JMSException {
    while (busy > 0) {
      Deadline.await(this, Long.MAX_VALUE);
    }
  }

  /** Ends its consumer's receives, and waits for its listener unless that is the caller. */
  synchronized void release(Subscription subscription) throws JMSException {
    subscription.inUse = false;
    subscription.listening = null;
    notifyAll();
    while (withListener == subscription && !isListenerThread()) {
      Deadline.await(this, Long.MAX_VALUE);
    }
  }

  synchronized void listen(Subscription subscription, @Nullable ClientConsumer consumer) {
    subscription.listening = consumer;
    if (consumer != null && listenerThread == null) {
      var thread = new Thread(this::serveListeners, "herald-client-listener");
      thread.setDaemon(connection.settings.daemon());
      listenerThread = thread;
      thread.start();
    }
    notifyAll();
  }

  /** Returns null if none came in time. Otherwise {@link #done} must follow. */
  @Nullable Delivery take(Subscription source, long timeoutMillis) throws JMSException {
    var deadline = new Deadline(timeoutMillis == FOREVER ? Long.MAX_VALUE : timeoutMillis);
    boolean browses = source.terms.browser();
    boolean pulled = false;
    for (boolean flushed = false; ; flushed = !flushed) {
      synchronized (this) {
        if (closed
            || !source.inUse
            || (connection.link.hasFailed() && connection.link.isClosing())) {
          return null;
        }
        connection.link.check();
        boolean flows = started || browses;
        Delivery next = flows ? source.poll() : null;
        if (next != null) {
          return handOver(next);
        } else if (source.isExhausted() && source.isEmpty() && (pulled || browses)) {
          return null;
        }
        FrameWriter writer = connection.link.writer();
        if (flows && writer != null && needsPull(source, pulled)) {
          source.pull(
              writer, browses ? NO_WAIT : pulled ? rest(timeoutMillis, deadline) : timeoutMillis);
          pulled = true;
          flushed = false;
        } else if (flushed) {
          // The broker keeps the time of a pull.
          long nanos = source.isPulling() ? Long.MAX_VALUE : deadline.nanosLeft();
          if (nanos <= 0) {
            return null;
          }
          Deadline.await(this, flows ? Math.min(nanos, source.nanosUntilResumed()) : nanos);
        }
      }
      if (!flushed) {
        flush();
      }
    }
  }

  synchronized void done() {
    withListener = isListenerThread() ? null : withListener;
    busy--;
    notifyAll();
  }

  private static boolean needsPull(Subscription source, boolean pulled) {
    return source.prefetch == 0 && source.isEmpty() && !(pulled && source.isPulling());
  }

  private static long rest(long timeoutMillis, Deadline deadline) {
    long millis = TimeUnit.NANOSECONDS.toMillis(deadline.nanosLeft());
    return timeoutMillis == FOREVER ? FOREVER : millis > 0 ? millis : NO_WAIT;
  }

  private Delivery handOver(Delivery delivery) {
    busy++;
    receipts.onHandedOver(delivery);
    return delivery;
  }

  /** Whoever is about to wait has nothing more to add to what is buffered. */
  private void flush() {
    FrameWriter writer = connection.link.writer();
    if (writer != null) {
      writer.flushIfFree();
    }
  }

  private void serveListeners() {
    for (boolean flushed = false; ; ) {
      Delivery next;
      ClientConsumer consumer = null;
      synchronized (this) {
        if (closed || connection.link.hasFailed()) {
          return;
        }
        next = started ? pollForListener() : null;
        if (next != null) {
          withListener = next.subscription;
          consumer = handOver(next).subscription.listening;
        } else if (flushed) {
          awaitWork();
          flushed = false;
          continue;
        }
      }
      flushed = next == null;
      if (next == null) {
        flush();
      } else {
        requireNonNull(consumer).deliver(next);
      }
    }
  }

  /** The listeners take turns. */
  private @Nullable Delivery pollForListener() {
    for (int left = subscriptions.size(); left > 0; left--) {
      turn = turn + 1 < subscriptions.size() ? turn + 1 : 0;
      Subscription source = subscriptions.get(turn);
      if (source.listening != null) {
        Delivery next = source.poll();
        if (next != null) {
          return next;
        }
        FrameWriter writer = connection.link.writer();
        if (writer != null && needsPull(source, true)) {
          source.pull(writer, FOREVER);
          writer.flushSoon();
        }
      }
    }
    return null;
  }

  private void awaitWork() {
    long nanos = Long.MAX_VALUE;
    for (Subscription each : subscriptions) {
      if (started && each.listening != null) {
        nanos = Math.min(nanos, each.nanosUntilResumed());
      }
    }
    try {
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
    } catch (InterruptedException e) {
      // A listener left the flag set. Only a close ends this thread.
    }
  }
}

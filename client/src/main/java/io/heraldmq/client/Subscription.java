package io.heraldmq.client;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.openwire.Failure;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.MessagePull;
import io.heraldmq.openwire.RemoveInfo;
import jakarta.jms.JMSException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A consumer as the broker knows it, and the messages that wait for it here. It outlives its
 * application's consumer while the session may still acknowledge what that received. Its session's
 * {@link Inbox} guards it.
 */
final class Subscription {
  final ClientSession session;
  final Terms terms;
  final ConsumerDetails details;

  /** False if nobody would ever get its messages again. */
  final boolean isKeptByBroker;

  int prefetch;

  /** Null while it has no listener. */
  @Nullable ClientConsumer listening;

  /** Whether an application's consumer reads it. */
  volatile boolean inUse = true;

  boolean removed;

  /** How many the application has been given, and has neither acknowledged nor given back. */
  int unsettled;

  long lastSeen = RemoveInfo.NONE_DELIVERED;

  private final ArrayDeque<Delivery> waiting = new ArrayDeque<>();
  private final Settings.Receiving settings;
  private final @Nullable RecentAcks recentAcks;
  private long lastOrdinal;
  private int unreported;
  private @Nullable FrameWriter pulledOn;
  private @Nullable FrameWriter exhaustedOn;
  private @Nullable Deadline pause;

  Subscription(ClientSession session, Terms terms, ConsumerId id) throws JMSException {
    this.session = session;
    this.terms = terms;
    settings = session.connection.settings.receiving();
    details = terms.details(id, settings);
    prefetch = details.prefetch();
    isKeptByBroker =
        details.subscriptionName() != null
            || details.destination().parts().stream().anyMatch(Destination::isQueue);
    boolean failsOver = session.connection.settings.failover() != null;
    recentAcks = failsOver && isKeptByBroker && !terms.browser() ? new RecentAcks() : null;
  }

  void add(MessageDispatch dispatch, FrameWriter origin) {
    pulledOn = null;
    if (dispatch.message() == null) {
      exhaustedOn = origin;
    } else {
      waiting.add(new Delivery(this, dispatch, origin, ++lastOrdinal));
    }
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /**
   * Whether the broker has said that it has no more, in answer to a pull or a browse. That lapses
   * with the socket, like the messages that came before it.
   */
  boolean isExhausted() {
    return exhaustedOn != null && exhaustedOn.isOpen();
  }

  int waitingCount() {
    return waiting.size();
  }

  void clear() {
    waiting.clear();
  }

  /** The next one for the application. It settles those that the application must not see. */
  @Nullable Delivery poll() {
    if (pause != null && !pause.hasPassed()) {
      return null;
    }
    pause = null;
    for (Delivery next; (next = waiting.poll()) != null; ) {
      Message message = next.wire.message();
      if (next.isStale()) {
        continue;
      }
      if (terms.browser()) {
        return next;
      } else if (recentAcks != null && recentAcks.has(next)) {
        next.acknowledgeAlone(MessageAck.Type.STANDARD, 1, null);
      } else if (message.expiration() > 0
          && settings.checksExpiry()
          && message.hasExpired(System.currentTimeMillis())) {
        next.acknowledgeAlone(MessageAck.Type.EXPIRED, 1, null);
      } else if (next.redeliveries > settings.redelivery().mostTries()
          && session.isTransacted()
          && Incoming.property(message, "redeliveryDelay") == null) {
        giveUp(next, null);
      } else {
        return next;
      }
    }
    return null;
  }

  long nanosUntilResumed() {
    return pause == null ? Long.MAX_VALUE : pause.nanosLeft();
  }

  /** Lets the broker send more to an application that receives far ahead of acknowledging. */
  void openWindow(Delivery delivery) {
    if (prefetch > 0 && ++unreported >= prefetch / 2) {
      delivery.acknowledgeAlone(MessageAck.Type.DELIVERED, unreported, null);
      unreported = 0;
    }
  }

  void consume(Delivery delivery, MessageAck.Type type) {
    delivery.acknowledge(type);
    if (recentAcks != null) {
      recentAcks.add(delivery);
    }
  }

  /** Counts a failure. False if the message is not to be tried here again. */
  boolean retry(Delivery delivery, @Nullable Throwable cause) {
    if (removed || delivery.isStale()) {
      return false;
    }
    if (++delivery.redeliveries > settings.redelivery().mostTries()) {
      giveUp(delivery, cause);
      return false;
    }
    delivery.acknowledge(MessageAck.Type.REDELIVERED);
    pause = new Deadline(settings.redelivery().pauseMillis(delivery.redeliveries));
    return true;
  }

  void putBack(Delivery delivery) {
    waiting.addFirst(delivery);
  }

  boolean isPulling() {
    return pulledOn != null && pulledOn.isOpen();
  }

  /** Asks for one message, within a time as {@link MessagePull} has it. */
  void pull(FrameWriter writer, long timeoutMillis) {
    writer.append(new MessagePull(details.id(), details.destination(), timeoutMillis));
    pulledOn = writer;
    exhaustedOn = null;
  }

  void onInterrupted() {
    waiting.removeIf(Delivery::isStale);
    unreported = 0;
    if (recentAcks != null) {
      recentAcks.onInterrupted();
    }
  }

  private void giveUp(Delivery delivery, @Nullable Throwable cause) {
    // Operators search dead letters for these words, which are the stock client's.
    String text =
        "Delivery %d exceeds redelivery policy limit %d%s"
            .formatted(
                delivery.redeliveries + 1,
                settings.redelivery().mostTries(),
                cause == null ? "" : ", after " + cause);
    delivery.acknowledgeAlone(MessageAck.Type.POISON, 1, new Failure("java.lang.Throwable", text));
  }
}

package io.heraldmq.client;

import io.heraldmq.openwire.MessageAck;
import jakarta.jms.Session;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a session's application has been given and has not yet acknowledged, oldest first. */
final class Receipts {
  private final Inbox inbox;
  private final int mode;
  private final ArrayDeque<Delivery> open = new ArrayDeque<>();

  Receipts(Inbox inbox, int mode) {
    this.inbox = inbox;
    this.mode = mode;
  }

  boolean isAutomatic(Subscription source) {
    return mode == Session.AUTO_ACKNOWLEDGE
        || mode == Session.DUPS_OK_ACKNOWLEDGE
        || source.terms.browser();
  }

  /** With the inbox's monitor held. */
  void onHandedOver(Delivery delivery) {
    Subscription source = delivery.subscription;
    open.add(delivery);
    source.unsettled++;
    if (!delivery.wasHandedOver) {
      delivery.wasHandedOver = true;
      source.lastSeen = delivery.wire.brokerSequenceId();
      if (!isAutomatic(source)) {
        source.openWindow(delivery);
      }
    }
  }

  /** Does nothing if it has been acknowledged or given back. */
  void acknowledge(Delivery delivery) {
    synchronized (inbox) {
      if (close(delivery)) {
        boolean single = !isAutomatic(delivery.subscription);
        delivery.subscription.consume(
            delivery, single ? MessageAck.Type.INDIVIDUAL : MessageAck.Type.STANDARD);
      }
    }
  }

  void acknowledgeAll() {
    synchronized (inbox) {
      for (Delivery delivery : takeAll(null)) {
        delivery.subscription.unsettled--;
        delivery.subscription.consume(delivery, MessageAck.Type.STANDARD);
      }
    }
  }

  /** As if it had never been handed over. */
  void putBack(Delivery delivery) {
    synchronized (inbox) {
      if (close(delivery)) {
        delivery.subscription.putBack(delivery);
      }
    }
  }

  /** Delivers it again, unless the application has seen to that. */
  void fail(Delivery delivery, Throwable cause) {
    synchronized (inbox) {
      if (open.remove(delivery)) {
        redeliver(List.of(delivery), cause);
      }
    }
  }

  /**
   * Takes out those of one subscription, or of all. They stay unsettled until they are passed to
   * {@link #onCommitted} or {@link #redeliver}.
   */
  List<Delivery> takeAll(@Nullable Subscription source) {
    synchronized (inbox) {
      Predicate<Delivery> wanted = each -> source == null || each.subscription == source;
      List<Delivery> taken = open.stream().filter(wanted).toList();
      open.removeIf(wanted);
      return taken;
    }
  }

  void onCommitted(List<Delivery> deliveries) {
    synchronized (inbox) {
      deliveries.forEach(delivery -> delivery.subscription.unsettled--);
    }
  }

  /** From memory, ahead of newer messages. The broker only counts. */
  void redeliver(List<Delivery> deliveries, @Nullable Throwable cause) {
    synchronized (inbox) {
      var newestFirst = new ArrayDeque<Delivery>();
      for (Delivery delivery : deliveries) {
        delivery.subscription.unsettled--;
        if (delivery.subscription.retry(delivery, cause)) {
          newestFirst.addFirst(delivery);
          delivery.origin.flushSoon();
        }
      }
      newestFirst.forEach(delivery -> delivery.subscription.putBack(delivery));
      inbox.wake();
    }
  }

  private boolean close(Delivery delivery) {
    boolean wasOpen = open.remove(delivery);
    delivery.subscription.unsettled -= wasOpen ? 1 : 0;
    return wasOpen;
  }
}

package io.heraldmq.client;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Sharing;
import io.heraldmq.openwire.SharedName;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/**
 * What an application asks of a consumer.
 *
 * @param subscriptionName as it travels, which for a shared subscription is a {@link SharedName}
 */
record Terms(
    NamedDestination destination,
    @Nullable String selector,
    @Nullable String subscriptionName,
    boolean noLocal,
    boolean browser) {

  Terms {
    selector = selector == null || selector.isBlank() ? null : selector;
  }

  /** Adds the options of the URL and of the destination's name. */
  ConsumerDetails details(ConsumerId id, Settings.Receiving usual) throws JMSException {
    try {
      Options options = destination.options();
      options.ignore("consumer.dispatchAsync");
      Destination wire = destination.wire();
      String ownSelector = options.text("consumer.selector");
      var details =
          new ConsumerDetails(
              id,
              wire,
              selector == null ? ownSelector : selector,
              null,
              subscriptionName,
              options.count("consumer.prefetchSize", usualPrefetch(usual)),
              options.count("consumer.maximumPendingMessageLimit", usual.pendingLimit()),
              Math.min(Byte.MAX_VALUE, options.count("consumer.priority", 0)),
              browser,
              options.flag("consumer.noLocal", noLocal) && wire.isTopic(),
              options.flag("consumer.exclusive", usual.exclusive()),
              options.flag("consumer.retroactive", usual.retroactive()),
              Sharing.NONE);
      options.requireAllTaken();
      return details;
    } catch (IllegalArgumentException e) {
      throw Errors.caused(new InvalidDestinationException(destination + ": " + e.getMessage()), e);
    }
  }

  private int usualPrefetch(Settings.Receiving usual) {
    if (browser) {
      return usual.browserPrefetch();
    } else if (destination.wire().isQueue()) {
      return usual.queuePrefetch();
    }
    return subscriptionName == null ? usual.topicPrefetch() : usual.durablePrefetch();
  }
}

package io.heraldmq.engine.config;

import io.heraldmq.message.ConsumerDetails;

/** A prefetch for each kind of consumer. */
public record Prefetch(int queue, int browser, int topic, int durableTopic) {
  /** What the stock client asks for when the application has not chosen. */
  public static final Prefetch CLIENT_DEFAULTS = new Prefetch(1000, 500, Short.MAX_VALUE, 100);

  /** The policy's prefetch where the client asked for its default, and else the client's. */
  public int grant(ConsumerDetails consumer, int asked) {
    return asked == CLIENT_DEFAULTS.of(consumer) ? of(consumer) : asked;
  }

  private int of(ConsumerDetails consumer) {
    if (consumer.destination().isQueue()) {
      return consumer.browser() ? browser : queue;
    }
    return consumer.subscriptionName() == null ? topic : durableTopic;
  }
}

package io.heraldmq.client;

import jakarta.jms.MessageConsumer;

/** What each {@link MessageConsumer} of this client offers beyond the standard. */
public interface HeraldConsumer extends MessageConsumer, Transformable {
  /** Returns how many messages have arrived for it and wait in this process. */
  int getPrefetchedCount();
}

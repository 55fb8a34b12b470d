package io.heraldmq.engine;

import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;

/** The properties, named as in ActiveMQ, by which a topic keeps a message for later subscribers. */
public final class Retention {
  /** Set by a sender. A message with no body only clears what the topic has kept. */
  public static final String RETAIN = "ActiveMQ.Retain";

  /** Set by the broker on the copy that a later subscriber gets. */
  public static final String RETAINED = "ActiveMQ.Retained";

  private Retention() {}

  /** Protocols with text headers spell the flag out. */
  public static boolean has(Message message, String flag) {
    Object value = MessageProperties.get(message.properties(), flag);
    return value instanceof Boolean set ? set : "true".equals(value);
  }
}

package io.heraldmq.message;

import org.jspecify.annotations.Nullable;

/**
 * Names a message by its producer and that producer's count of sends.
 *
 * @param text the ID that the message had in another protocol, which applications see instead
 */
public record MessageId(ProducerId producer, long sequence, @Nullable String text) {
  public MessageId(ProducerId producer, long sequence) {
    this(producer, sequence, null);
  }

  /** The {@code JMSMessageID}. */
  @Override
  public String toString() {
    if (text == null) {
      return producer + ":" + sequence;
    }
    return text.startsWith("ID:") ? text : "ID:" + text;
  }
}

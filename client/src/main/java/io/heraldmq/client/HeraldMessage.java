package io.heraldmq.client;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.jspecify.annotations.Nullable;

/** What each message of this client offers beyond the standard. */
public interface HeraldMessage extends Message {
  /**
   * Returns where a dead letter, or another message that the broker routed on, was first sent.
   *
   * @return null if it was sent straight to its destination
   */
  @Nullable Destination getOriginalDestination();

  /**
   * Returns the body as OpenWire carries it, but uncompressed. It never deserializes an object.
   *
   * @return a copy, which is empty if there is no body
   * @throws JMSException if a compressed body cannot be unpacked
   */
  byte[] getEncodedBody() throws JMSException;
}

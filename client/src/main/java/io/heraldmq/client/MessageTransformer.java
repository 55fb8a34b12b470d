package io.heraldmq.client;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;

/**
 * Changes or replaces messages on their way out and in. Set one on anything {@link Transformable}.
 */
public interface MessageTransformer {
  /**
   * Called by each send, on the sender's thread.
   *
   * @param session for making another message
   * @return the message to send
   * @throws JMSException to fail the send
   */
  default Message beforeSend(Session session, Message message) throws JMSException {
    return message;
  }

  /**
   * Called before a message is returned by {@code receive} or given to a listener.
   *
   * @param session for making another message, which gets none of this one's headers by itself
   * @return the message for the application, whose acknowledgement stands for the original's
   * @throws JMSException to fail the delivery, as a listener's exception would
   */
  default Message afterReceive(Session session, Message message) throws JMSException {
    return message;
  }
}

package io.heraldmq.client;

import jakarta.jms.JMSException;

/** How a transacted session comes by its transaction. */
interface Transactor {
  /** The transaction that a send or receive belongs to now. */
  Work current() throws JMSException;

  /** The session is closing, and its consumers are still there. */
  void onClosing();
}

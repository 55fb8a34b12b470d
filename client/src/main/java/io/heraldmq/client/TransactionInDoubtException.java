package io.heraldmq.client;

import jakarta.jms.JMSException;

/**
 * A commit was sent, but its answer never came. The transaction has either committed or rolled back
 * as a whole, and the client cannot tell which. The simplified API throws a {@link
 * JMSRuntimeException} with this as its cause.
 */
public final class TransactionInDoubtException extends JMSException {
  private static final long serialVersionUID = 1;

  TransactionInDoubtException(JMSException cause) {
    super("The transaction may or may not have committed: " + cause.getMessage());
    initCause(cause);
    setLinkedException(cause);
  }
}

package io.heraldmq.server.config.tree;

/** A value that cannot be used. The message says what is wanted, and never quotes the value. */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadValueException(String message) {
    super(message);
  }
}

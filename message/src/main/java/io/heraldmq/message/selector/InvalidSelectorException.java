package io.heraldmq.message.selector;

/** A selector cannot be used. The message gives the cause and the column. */
public final class InvalidSelectorException extends Exception {
  private static final long serialVersionUID = 1L;

  InvalidSelectorException(String cause, int offset) {
    super("Invalid selector at column " + (offset + 1) + ": " + cause);
  }
}

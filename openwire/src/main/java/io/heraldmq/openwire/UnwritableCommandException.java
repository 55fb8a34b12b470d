package io.heraldmq.openwire;

/** A command does not fit the agreed format. Nothing was written, and the codec still works. */
public final class UnwritableCommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnwritableCommandException(String message) {
    super(message);
  }
}

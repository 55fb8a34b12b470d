package io.heraldmq.message;

/** Bytes that should hold properties do not. */
public final class MalformedPropertiesException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MalformedPropertiesException(String cause, int offset) {
    super("Malformed properties at byte " + offset + ": " + cause);
  }
}

package io.heraldmq.protocols.stomp;

/** The client's bytes are not a frame within the limits, so its connection cannot go on. */
final class BadFrameException extends Exception {
  private static final long serialVersionUID = 1;

  BadFrameException(String message) {
    super(message, null, false, false);
  }
}

package io.heraldmq.engine.schedule;

/** A message's schedule makes no sense. The text is for its sender. */
public final class BadScheduleException extends Exception {
  private static final long serialVersionUID = 1;

  BadScheduleException(String message) {
    super(message, null, false, false);
  }
}

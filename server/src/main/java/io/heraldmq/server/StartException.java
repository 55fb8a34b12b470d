package io.heraldmq.server;

import org.jspecify.annotations.Nullable;

/** The broker could not start. The message is all that an operator needs. */
public final class StartException extends Exception {
  private static final long serialVersionUID = 1;

  public StartException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

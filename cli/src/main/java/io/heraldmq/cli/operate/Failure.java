package io.heraldmq.cli.operate;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Ends a command with one line for the user. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  final Exit exit;

  Failure(Exit exit, String reason) {
    super(reason);
    this.exit = exit;
  }

  static Failure usage(String reason) {
    return new Failure(Exit.USAGE, reason);
  }

  /** The action is a verb, such as "read". */
  static Failure ofFile(String action, Object file, IOException cause) {
    String reason = cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      reason = "no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    }
    return new Failure(Exit.FAILED, "cannot " + action + " " + file + ": " + reason);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}

package io.heraldmq.server;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Words for a failed operation on a file. */
public final class FileErrors {
  private FileErrors() {}

  /** The JDK names only the file in these, and leaves the cause to the exception's class. */
  public static String describe(IOException e) {
    if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + " is not a folder";
    } else if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": no such file or folder";
    }
    return requireNonNullElse(e.getMessage(), e.toString());
  }
}

package io.heraldmq.server.config.tree;

import java.nio.file.Path;

/**
 * The verdict on one element or attribute. It never quotes a value that could be a password.
 *
 * @param line 0 if it is about no line in particular
 * @param setting empty if it is about no setting in particular
 * @param reason may be empty for a setting that is honoured
 */
public record Finding(int line, Verdict verdict, String setting, String reason) {
  public String text() {
    return setting.isEmpty() || reason.isEmpty() ? setting + reason : setting + ": " + reason;
  }

  /** As {@code file:line: cause}. */
  public String textIn(Path file) {
    return file + (line > 0 ? ":" + line : "") + ": " + text();
  }
}

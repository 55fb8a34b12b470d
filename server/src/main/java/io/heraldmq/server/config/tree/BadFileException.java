package io.heraldmq.server.config.tree;

/** A file that cannot be read at all. */
public final class BadFileException extends Exception {
  private static final long serialVersionUID = 1;

  private final int line;
  private final String reason;

  BadFileException(int line, String reason) {
    super(reason);
    this.line = line;
    this.reason = reason;
  }

  public Finding finding() {
    return new Finding(line, Verdict.INVALID, "", reason);
  }
}

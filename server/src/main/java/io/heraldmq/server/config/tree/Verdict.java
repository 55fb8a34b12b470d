package io.heraldmq.server.config.tree;

/** What Herald makes of a setting. */
public enum Verdict {
  HONOURED,
  NOT_NEEDED,
  /** Unsupported, and safe to run without. */
  WARNED,
  /** Unsupported, and it bears on security, routing or durability. */
  REFUSED,
  /** A mistake in the file, or in what it points to. */
  INVALID;

  public boolean stopsTheStart() {
    return this == REFUSED || this == INVALID;
  }
}

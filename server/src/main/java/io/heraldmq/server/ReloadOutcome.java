package io.heraldmq.server;

/**
 * How a reload went.
 *
 * @param text for an operator
 */
public record ReloadOutcome(Kind kind, String text) {
  public enum Kind {
    APPLIED,
    /** Applied, but other settings changed too. */
    RESTART_NEEDED,
    /** The old policies, users and grants are still in force. */
    REFUSED
  }
}

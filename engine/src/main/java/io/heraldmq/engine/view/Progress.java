package io.heraldmq.engine.view;

import org.jspecify.annotations.Nullable;

/**
 * How far an operation on many messages has come.
 *
 * @param total how many messages were there when it began
 * @param changed how many it has moved, copied, retried or removed
 * @param skipped selected but left alone: in flight to a consumer, or with nowhere to be retried
 * @param error why it stopped early. What it had changed by then stays changed.
 */
public record Progress(
    State state, long total, long scanned, long changed, long skipped, @Nullable String error) {
  public enum State {
    RUNNING,
    DONE,
    CANCELLED,
    FAILED
  }
}

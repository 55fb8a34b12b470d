package io.heraldmq.engine.advisory;

import io.heraldmq.store.Backlog;
import io.heraldmq.store.Body;

/** Where one subscriber's advisories wait for it. */
public interface Mailbox {
  /** Its entries are all in the lowest lane. */
  Backlog backlog();

  /** Adds an advisory that may be shown once the given batch has committed. */
  void add(Body advisory, long gate);

  /** Runs the task in the engine's next turn. */
  void later(Runnable task);
}

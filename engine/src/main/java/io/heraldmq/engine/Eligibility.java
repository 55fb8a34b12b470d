package io.heraldmq.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of a queue's consumers may take messages at all: one exclusive, or none just yet. */
final class Eligibility {
  // ActiveMQ's wait for a number of consumers, where the policy names no time.
  private static final long DEFAULT_WAIT_MILLIS = 1_000;

  private final Dispatcher queue;
  private final List<Attachment> attachments;
  private @Nullable Attachment exclusive;
  private boolean held;
  private long heldSinceMillis;

  Eligibility(Dispatcher queue, List<Attachment> attachments) {
    this.queue = queue;
    this.attachments = attachments;
  }

  boolean admits(Attachment attachment) {
    return attachment.isBrowser()
        || (!held && !queue.isPaused() && (exclusive == null || attachment.equals(exclusive)));
  }

  @Nullable Attachment exclusive() {
    return exclusive;
  }

  boolean isHeld() {
    return held;
  }

  boolean hasExclusive() {
    return exclusive != null;
  }

  /** Returns whether others may now take what they could not. */
  boolean onAttached(Attachment attachment, long steadyMillis) {
    if (queue.role != Dispatcher.Role.QUEUE || attachment.isBrowser()) {
      return false;
    }
    if (queue.consumerCount() == 1) {
      held = queue.policy.consumersBeforeDispatch() > 0 || queue.policy.millisBeforeDispatch() > 0;
      heldSinceMillis = steadyMillis;
    }
    if (wantsExclusive(attachment)) {
      chooseExclusive();
    }
    return releaseIfDue(steadyMillis);
  }

  /** Returns whether others may now take what they could not. */
  boolean onDetached(Attachment attachment) {
    if (!attachment.equals(exclusive)) {
      return false;
    }
    exclusive = null;
    chooseExclusive();
    return true;
  }

  /** Returns whether the wait for consumers has just ended. */
  boolean releaseIfDue(long steadyMillis) {
    int consumers = queue.policy.consumersBeforeDispatch();
    long millis = queue.policy.millisBeforeDispatch();
    boolean due =
        held
            && ((consumers > 0 && queue.consumerCount() >= consumers)
                || steadyMillis - heldSinceMillis >= (millis > 0 ? millis : DEFAULT_WAIT_MILLIS));
    held &= !due;
    return due;
  }

  private boolean wantsExclusive(Attachment attachment) {
    return !attachment.isBrowser()
        && (attachment.consumer.details.exclusive() || queue.policy.allConsumersExclusive());
  }

  /** The oldest of the highest priority. */
  private void chooseExclusive() {
    Attachment before = exclusive;
    for (Attachment attachment : attachments) {
      if (wantsExclusive(attachment)
          && (exclusive == null || attachment.priority > exclusive.priority)) {
        exclusive = attachment;
      }
    }
    if (exclusive != null && !exclusive.equals(before)) {
      // It takes every group, and may have skipped some before.
      exclusive.cursor.rewind();
    }
  }
}

package io.heraldmq.engine;

import io.heraldmq.message.Message;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.store.Cursor;
import org.jspecify.annotations.Nullable;

/** One consumer's place in one backlog. */
final class Attachment {
  enum State {
    /** Its consumer has no room, and will wake it. */
    FULL,
    /** In line for the next message. */
    READY,
    /** It has passed everything that waits, or awaits the disk. The dispatcher will wake it. */
    STARVED
  }

  final Consumer consumer;
  final Dispatcher dispatcher;
  final Cursor cursor;
  final @Nullable Selector selector;
  final int priority;
  State state = State.FULL;

  /** Of two that are ready and equal in priority, the lower goes first. */
  long turn;

  /** Whether the last look found nothing more for it. */
  boolean exhausted;

  Attachment(Consumer consumer, Dispatcher dispatcher, Cursor cursor, @Nullable Selector selector) {
    this.consumer = consumer;
    this.dispatcher = dispatcher;
    this.cursor = cursor;
    this.selector = selector;
    priority = dispatcher.policy.useConsumerPriority() ? consumer.details.priority() : 0;
  }

  boolean isBrowser() {
    return consumer.details.browser();
  }

  /** Whether its selector and, if it has one, its bridge let the message through. */
  boolean selects(Message message, int failures) {
    Forwarding forwarding = consumer.forwarding;
    return matches(message, failures)
        && (forwarding == null || forwarding.takes(dispatcher, message));
  }

  /** Leaves the entry at its cursor to others. A bridge's subscription has no others. */
  void pass() {
    if (consumer.forwarding != null && dispatcher.role == Dispatcher.Role.SUBSCRIPTION) {
      cursor.take().remove();
    } else {
      cursor.skip();
    }
  }

  boolean matches(Message message, int failures) {
    return selector == null || selector.matches(message, message.redeliveryCount() + failures);
  }
}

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

  boolean selects(Message message, int failures) {
    return selector == null || selector.matches(message, message.redeliveryCount() + failures);
  }
}

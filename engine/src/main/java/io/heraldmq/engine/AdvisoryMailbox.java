package io.heraldmq.engine;

import io.heraldmq.engine.advisory.Feed;
import io.heraldmq.engine.advisory.Mailbox;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Body;
import io.heraldmq.store.Placement;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Joins one consumer to its feed of advisories. */
final class AdvisoryMailbox implements Mailbox {
  private final Core core;
  private final Consumer consumer;
  private final Dispatcher dispatcher;
  private final Subscriptions.@Nullable Durable durable;
  private final Feed feed;

  AdvisoryMailbox(
      Core core,
      Consumer consumer,
      @Nullable Selector selector,
      Subscriptions.@Nullable Durable durable) {
    this.core = core;
    this.consumer = consumer;
    this.durable = durable;
    Destination destination = consumer.details.destination();
    dispatcher =
        new Dispatcher(
            core,
            Dispatcher.Role.ADVISORIES,
            destination,
            Policy.DEFAULT,
            core.store.transientBacklog());
    consumer.attach(dispatcher, null);
    OptionalLong resumeAfter = durable == null ? OptionalLong.empty() : durable.eventPosition();
    feed = core.advisories.subscribe(consumer.details, selector, resumeAfter, this);
    dispatcher.onSettled(
        () -> {
          feed.onSettled();
          savePosition();
        });
    savePosition();
  }

  @Override
  public Backlog backlog() {
    return dispatcher.backlog;
  }

  @Override
  public void add(Body advisory, long gate) {
    if (consumer.isBuiltInWatcher()) {
      // The stock client refuses to reply to a temporary queue that it has not heard of, so this
      // must be in the outbox before any message or reply that follows.
      dispatcher.add(advisory, Placement.PLAIN, 0);
      dispatcher.run();
    } else {
      dispatcher.add(advisory, Placement.PLAIN, gate);
    }
  }

  @Override
  public void later(Runnable task) {
    core.turns.later(task);
  }

  void close() {
    savePosition();
    feed.close();
    dispatcher.onSettled(() -> {});
    dispatcher.destroy();
  }

  private void savePosition() {
    if (durable != null) {
      durable.saveEventPosition(feed.resumePoint());
    }
  }
}

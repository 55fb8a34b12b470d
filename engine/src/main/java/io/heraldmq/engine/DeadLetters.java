package io.heraldmq.engine;

import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.Entry;
import java.util.Map;

/** Ends the messages that expired or that a consumer gave up on. Each move is atomic. */
final class DeadLetters {
  private static final Destination QUEUE = Destination.queue("ActiveMQ.DLQ");
  private static final int LONGEST_CAUSE = 4_096;

  private final Core core;

  DeadLetters(Core core) {
    this.core = core;
  }

  /** Whether poison has nowhere further to go from here, and so must stay. */
  boolean isLastStop(Dispatcher source) {
    return source.name.equals(QUEUE);
  }

  void poison(Dispatcher source, Entry entry, String cause) {
    String text = cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE));
    read(source, entry, message -> bury(source, entry, message, text));
  }

  void expire(Dispatcher source, Entry entry) {
    read(source, entry, message -> expire(source, entry, message));
  }

  void expire(Dispatcher source, Entry entry, Message message) {
    long lateMillis = message.brokerInTime() - message.expiration();
    String cause =
        lateMillis <= 0
            ? "Message Expired"
            : "Message Expired %d ms before it reached the broker. Is the sender's clock behind?"
                .formatted(lateMillis);
    announce(EventType.MESSAGE_EXPIRED, message, cause);
    bury(source, entry, message, cause);
  }

  private void read(Dispatcher source, Entry entry, java.util.function.Consumer<Message> then) {
    if (source.role == Dispatcher.Role.ADVISORIES) {
      // An advisory about an advisory would feed itself.
      source.consume(entry, null);
      return;
    }
    entry.read(
        message -> {
          if (message != null) {
            then.accept(source.present(message));
            core.turns.request();
          }
        });
  }

  private void bury(Dispatcher source, Entry entry, Message message, String cause) {
    entry.remove();
    boolean plainSubscriber =
        source.role == Dispatcher.Role.SUBSCRIPTION && !source.backlog.isDurable();
    if (!message.persistent() || plainSubscriber || isLastStop(source)) {
      announce(EventType.MESSAGE_DISCARDED, message, cause);
      return;
    }
    Map<String, Object> notes =
        Map.of("originalExpiration", message.expiration(), "dlqDeliveryFailureCause", cause);
    core.router.publishOwn(
        message.toBuilder()
            .destination(QUEUE)
            .originalDestination(message.destination())
            .expiration(0)
            .redeliveryCount(0)
            .properties(MessageProperties.with(message.properties(), notes))
            .build());
    announce(EventType.MESSAGE_DEAD_LETTERED, message, cause);
  }

  private void announce(EventType type, Message message, String reason) {
    core.events.accept(new Event.OfMessage(type, message.destination(), message, reason));
  }
}

package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;

/** Answers the messages sent to one of the broker's own addresses. They are never queued. */
interface Service {
  boolean listensAt(Destination destination);

  /** Runs {@code done} once the request has had its whole effect, which may be later. */
  void handle(Message request, Client sender, Runnable done) throws Refusal;
}

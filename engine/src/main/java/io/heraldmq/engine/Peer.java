package io.heraldmq.engine;

import io.heraldmq.message.ConsumerDetails;

/** A connection, as a protocol adapter offers it to the engine. Called on the engine thread. */
public interface Peer {
  /** For a protocol with a window of its own. Once it is true again, call {@link Client#wake}. */
  default boolean hasRoomFor(ConsumerDetails consumer) {
    return true;
  }

  /** The delivery is about to join the outbox, and may still wait there for the disk. */
  default void onDispatched(Delivery delivery) {}

  /** Whether a wildcard above the advisory topics takes them in. */
  default boolean takesAdvisoriesByWildcard() {
    return true;
  }

  /** Writes the delivery, which holds its message only during this call. */
  void deliver(Delivery delivery);

  /** A pull found nothing, or a browser has seen everything. */
  void endOfMessages(ConsumerDetails consumer);

  /** The broker has closed this consumer. */
  void closeConsumer(ConsumerDetails consumer);

  /** Once it is true again, call {@link Client#onWritable}. */
  boolean isWritable();

  /** Sends what was written. The engine calls it once a turn. */
  void flush();

  void setReading(boolean reading);

  /** Closes the connection unless its other end shows life soon, and then runs the task. */
  void verify(Runnable then);

  /** The engine has ended the client; close the socket. */
  void disconnect();
}

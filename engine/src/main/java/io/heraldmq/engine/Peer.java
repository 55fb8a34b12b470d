package io.heraldmq.engine;

import io.heraldmq.message.ConsumerDetails;

/** A connection, as a protocol adapter offers it to the engine. Called on the engine thread. */
public interface Peer {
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

package io.heraldmq.conformance.crossing;

/** A client that is subscribed to one topic, and sends to it. */
interface Speaker {
  void send(Letter letter) throws Exception;

  Letter receive() throws Exception;

  void close() throws Exception;
}

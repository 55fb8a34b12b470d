package io.heraldmq.conformance.harness;

/** One life of a broker, from its start to its end. */
interface Run {
  boolean isAlive();

  /** Ends it in good order, as SIGTERM does. */
  void stop() throws Exception;

  /** Ends it by the quickest means. Does nothing if it has ended. */
  void discard() throws Exception;
}

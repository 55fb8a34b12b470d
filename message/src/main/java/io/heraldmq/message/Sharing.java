package io.heraldmq.message;

/** Whether several consumers may take turns at the messages of one named subscription. */
public enum Sharing {
  NONE,
  /** The subscription ends with its last consumer. */
  TRANSIENT,
  DURABLE
}

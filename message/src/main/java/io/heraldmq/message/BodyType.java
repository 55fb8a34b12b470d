package io.heraldmq.message;

/** How a message's content is to be read. The broker itself never reads it. */
public enum BodyType {
  NONE,
  BYTES,
  MAP,
  OBJECT,
  STREAM,
  TEXT,
  BLOB
}

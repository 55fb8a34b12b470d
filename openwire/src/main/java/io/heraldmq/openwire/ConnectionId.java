package io.heraldmq.openwire;

import org.jspecify.annotations.Nullable;

/** A connection's ID as the wire wraps it. Commands hold the bare text. */
record ConnectionId(String value) {
  static @Nullable ConnectionId of(@Nullable String text) {
    return text == null ? null : new ConnectionId(text);
  }

  static @Nullable String text(@Nullable ConnectionId id) {
    return id == null ? null : id.value;
  }

  static ConnectionId read(StructureReader in) {
    return new ConnectionId(in.required(in.string(), "connection ID"));
  }

  void write(StructureWriter out) {
    out.string(value);
  }
}

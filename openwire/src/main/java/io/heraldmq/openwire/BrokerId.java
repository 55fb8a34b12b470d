package io.heraldmq.openwire;

import org.jspecify.annotations.Nullable;

/** A broker's ID as the wire wraps it. Commands hold the bare text. */
record BrokerId(String value) {
  static @Nullable BrokerId of(@Nullable String text) {
    return text == null ? null : new BrokerId(text);
  }

  static @Nullable String text(@Nullable BrokerId id) {
    return id == null ? null : id.value;
  }

  static BrokerId read(StructureReader in) {
    return new BrokerId(in.required(in.string(), "broker ID"));
  }

  void write(StructureWriter out) {
    out.string(value);
  }
}

package io.heraldmq.openwire;

import org.jspecify.annotations.Nullable;

/**
 * Herald's way to name a shared subscription, for which OpenWire has no field. It travels in place
 * of a subscription's name, as in {@code herald-shared:durable:global:NAME}.
 *
 * @param global whether any client may join, and not only those with the sender's client ID
 */
public record SharedName(boolean durable, boolean global, String name) {
  private static final String PREFIX = "herald-shared:";

  /** Null for an ordinary name. */
  public static @Nullable SharedName parse(@Nullable String text) {
    if (text == null || !text.startsWith(PREFIX)) {
      return null;
    }
    String[] parts = text.split(":", 4);
    if (parts.length < 4) {
      return null;
    }
    var shared = new SharedName(parts[1].equals("durable"), parts[2].equals("global"), parts[3]);
    return shared.toString().equals(text) ? shared : null;
  }

  @Override
  public String toString() {
    return PREFIX + (durable ? "durable:" : "transient:") + (global ? "global:" : "client:") + name;
  }
}

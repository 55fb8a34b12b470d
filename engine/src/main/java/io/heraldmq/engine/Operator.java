package io.heraldmq.engine;

import io.heraldmq.message.ConnectionDetails;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a change from outside the messaging protocols.
 *
 * @param name null if the broker has no users
 * @param address where from, such as {@code http://127.0.0.1:50412}
 */
public record Operator(@Nullable String name, String address) {
  /** As events name it: with no connection or client ID. */
  ConnectionDetails details() {
    return new ConnectionDetails("", "", name, address, false);
  }

  @Override
  public String toString() {
    return name == null ? address : name + " at " + address;
  }
}

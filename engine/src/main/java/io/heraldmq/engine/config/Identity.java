package io.heraldmq.engine.config;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who a connection has proved to be.
 *
 * @param name null if nobody checked
 */
public record Identity(@Nullable String name, Set<String> groups) {
  public static final Identity UNCHECKED = new Identity(null, Set.of());

  /** Has every right. Only code can give it, to a bridge between parts of one cluster. */
  public static final Identity BROKER = new Identity("herald", Set.of());

  /** Everyone is, on a broker without users. The group is that of ActiveMQ's stock config. */
  public boolean isAdmin() {
    return equals(UNCHECKED) || groups.contains("admins");
  }

  @SuppressWarnings("ReferenceEquality") // A user of the same name is not the broker.
  public static boolean isBroker(Identity identity) {
    return identity == BROKER;
  }
}

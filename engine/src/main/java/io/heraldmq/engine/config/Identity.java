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
}

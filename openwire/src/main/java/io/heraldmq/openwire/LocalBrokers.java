package io.heraldmq.openwire;

import java.util.OptionalInt;

/**
 * The loopback ports of this JVM's embedded brokers, by their names in {@code vm://} URLs. Such a
 * name holds for the whole JVM, so they are system properties, which all class loaders share.
 */
public final class LocalBrokers {
  public static final String HOST = "127.0.0.1";

  private static final String PREFIX = "io.heraldmq.vm:";

  private LocalBrokers() {}

  /** False if the name is taken. */
  public static boolean add(String name, int port) {
    return System.getProperties().putIfAbsent(PREFIX + name, String.valueOf(port)) == null;
  }

  public static void remove(String name, int port) {
    System.getProperties().remove(PREFIX + name, String.valueOf(port));
  }

  public static OptionalInt portOf(String name) {
    Integer port = Integer.getInteger(PREFIX + name);
    return port == null ? OptionalInt.empty() : OptionalInt.of(port);
  }
}

package io.heraldmq.server.config;

import org.jspecify.annotations.Nullable;

/**
 * What a config says of JMX.
 *
 * @param enabled false leaves the broker without MBeans, also for Jolokia
 * @param remote null if no port is to be opened
 */
public record JmxConfig(boolean enabled, String domain, @Nullable Remote remote) {
  public static final JmxConfig DEFAULTS = new JmxConfig(true, "org.apache.activemq", null);

  /**
   * @param serverPort where the registry sends its clients; usually its own port
   * @param name the server's name in the registry
   */
  public record Remote(String host, int registryPort, int serverPort, String name) {}
}

package io.heraldmq.protocols.openwire;

import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.protocols.Tls;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One bridge that this broker dials.
 *
 * @param addresses where the other broker may be now. They are tried in order until one answers. It
 *     is asked before each round of attempts, off the engine thread, and may give none.
 * @param localLogin whose rights the bridge has on this broker, if this broker checks logins
 * @param remoteLogin whose rights it has on the other
 */
public record BridgeConfig(
    BridgeRules rules,
    boolean duplex,
    Supplier<List<Address>> addresses,
    Login localLogin,
    Login remoteLogin,
    Backoff backoff) {

  /**
   * @param tls null for a plain socket
   */
  public record Address(String host, int port, @Nullable Tls tls, OpenWireOptions wire) {
    public Address(String host, int port) {
      this(host, port, null, OpenWireOptions.DEFAULTS);
    }

    @Override
    public String toString() {
      return (tls == null ? "tcp://" : "ssl://") + host + ":" + port;
    }
  }

  public record Login(@Nullable String userName, @Nullable String password) {
    public static final Login NONE = new Login(null, null);

    /** Leaves out the password. */
    @Override
    public String toString() {
      return "Login[userName=" + userName + "]";
    }
  }

  /** The pause after each round of attempts. It starts over once a bridge has lasted. */
  public record Backoff(long firstMillis, double multiplier, long longestMillis) {
    public static final Backoff DEFAULT = new Backoff(1_000, 2, 30_000);
  }
}

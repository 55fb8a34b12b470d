package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.protocols.Tls;
import io.heraldmq.protocols.openwire.BridgeConfig;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** Reads the options in the URI of a network connector: how and how often it dials. */
final class DialOptionsReader {
  private static final long SHORTEST_PAUSE_MILLIS = 10;
  private static final long LONGEST_PAUSE_MILLIS = 86_400_000;

  private static final List<Rule> LIST_RULES =
      List.of(
          notNeeded(
              """
              minConnectTime randomize timeout trackMessages priorityBackup backup
              startupMaxReconnectAttempts warnAfterReconnectAttempts""",
              "Herald tries the addresses in their order"),
          warn("maxReconnectAttempts", "a bridge never gives up").unless(0));

  private static final List<Rule> ADDRESS_RULES =
      List.of(
          notNeeded(
              """
              connectionTimeout keepAlive soTimeout soWriteTimeout socketBufferSize ioBufferSize
              tcpNoDelay socket.tcpNoDelay closeAsync daemon""",
              "it tunes Classic's sockets"));

  private DialOptionsReader() {}

  static BridgeConfig.Backoff backoff(Element options) {
    options.apply(LIST_RULES);
    BridgeConfig.Backoff usual = BridgeConfig.Backoff.DEFAULT;
    long firstMillis = pause(options, "initialReconnectDelay").orElse(usual.firstMillis());
    long longestMillis = pause(options, "maxReconnectDelay").orElse(usual.longestMillis());
    double multiplier =
        options.value("backOffMultiplier", Values::decimal).orElse(usual.multiplier());
    boolean grows = options.value("useExponentialBackOff", Values::flag).orElse(true);
    return grows
        ? new BridgeConfig.Backoff(
            Math.min(firstMillis, longestMillis), Math.max(1, multiplier), longestMillis)
        : new BridgeConfig.Backoff(firstMillis, 1, firstMillis);
  }

  static BridgeConfig.Address address(Element connector, ConnectorUri uri, SslContextReader keys) {
    Element options = connector.options("uri", uri.options());
    options.apply(ADDRESS_RULES);
    Tls tls = uri.scheme().endsWith("ssl") ? tls(connector, options, keys).orElse(null) : null;
    return new BridgeConfig.Address(
        uri.host(), uri.port(), tls, OpenWireOptionsReader.read(options));
  }

  private static Optional<Long> pause(Element options, String name) {
    return options
        .value(name, Values::millis)
        .map(millis -> Math.max(SHORTEST_PAUSE_MILLIS, Math.min(LONGEST_PAUSE_MILLIS, millis)));
  }

  private static Optional<Tls> tls(Element connector, Element options, SslContextReader keys) {
    Optional<Boolean> bare = options.value("verifyHostName", Values::flag);
    boolean verifies =
        options.value("socket.verifyHostName", Values::flag).or(() -> bare).orElse(true);
    Optional<SSLContext> context = keys.diallingContextFor(connector);
    SSLParameters parameters =
        context.map(SSLContext::getDefaultSSLParameters).orElseGet(SSLParameters::new);
    parameters.setEndpointIdentificationAlgorithm(verifies ? "HTTPS" : "");
    TlsOptionsReader.narrow(options, "socket.", parameters);
    return context.map(made -> new Tls(made, parameters));
  }
}

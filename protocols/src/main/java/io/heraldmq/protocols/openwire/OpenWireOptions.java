package io.heraldmq.protocols.openwire;

import io.heraldmq.openwire.Offer;
import io.heraldmq.protocols.Dialect;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Listener;

/**
 * What a connector offers in the handshake. A client's lower offer wins.
 *
 * @param maxInactivityMillis 0 switches keep-alives off
 * @param handshakeMillis how long a new socket may take to say who it is
 */
public record OpenWireOptions(
    long maxFrameBytes,
    long maxInactivityMillis,
    long handshakeMillis,
    boolean tightEncoding,
    boolean cache,
    int cacheSize)
    implements Dialect {
  /** Loose frames with the cache cost the stock client the least. */
  public static final OpenWireOptions DEFAULTS =
      new OpenWireOptions(100L << 20, 30_000, 10_000, false, true, 1024);

  Offer offer() {
    return Offer.of(
        tightEncoding,
        cache,
        cacheSize,
        Gateway.mostFrameBytes(maxFrameBytes),
        maxInactivityMillis);
  }

  @Override
  public Listener.Protocol serve(Gateway gateway) {
    return new OpenWireProtocol(gateway, this);
  }
}

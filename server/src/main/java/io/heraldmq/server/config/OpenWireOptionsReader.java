package io.heraldmq.server.config;

import io.heraldmq.protocols.openwire.OpenWireOptions;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;

/** Reads the {@code wireFormat} options of an OpenWire connector. */
final class OpenWireOptionsReader {
  // The most that the stock client's cache holds.
  private static final int MAX_CACHE_SIZE = Short.MAX_VALUE / 2;

  private OpenWireOptionsReader() {}

  static OpenWireOptions read(Element options) {
    OpenWireOptions defaults = OpenWireOptions.DEFAULTS;
    return new OpenWireOptions(
        options
            .value("wireFormat.maxFrameSize", ConnectorOptionsReader::frameBytes)
            .orElse(defaults.maxFrameBytes()),
        options
            .value("wireFormat.maxInactivityDuration", Values::millis)
            .orElse(defaults.maxInactivityMillis()),
        options
            .value(
                "wireFormat.maxInactivityDurationInitalDelay", Values.longIn(1, Integer.MAX_VALUE))
            .orElse(defaults.handshakeMillis()),
        options
            .value("wireFormat.tightEncodingEnabled", Values::flag)
            .orElse(defaults.tightEncoding()),
        options.value("wireFormat.cacheEnabled", Values::flag).orElse(defaults.cache()),
        options
            .value("wireFormat.cacheSize", Values.intIn(1, MAX_CACHE_SIZE))
            .orElse(defaults.cacheSize()));
  }
}

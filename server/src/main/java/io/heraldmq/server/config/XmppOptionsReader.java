package io.heraldmq.server.config;

import io.heraldmq.protocols.xmpp.XmppOptions;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;
import java.util.Optional;

/** Reads the options of an XMPP connector. */
final class XmppOptionsReader {
  private static final String IN_CLEAR = "transport.allowLoginWithoutTls";

  private XmppOptionsReader() {}

  static XmppOptions read(Element options) {
    XmppOptions defaults = XmppOptions.DEFAULTS;
    return new XmppOptions(
        options
            .value("wireFormat.maxFrameSize", ConnectorOptionsReader::frameBytes)
            .orElse(defaults.maxStanzaBytes()),
        options
            .value("wireFormat.connectionAttemptTimeout", Values.longIn(1, Integer.MAX_VALUE))
            .orElse(defaults.loginMillis()),
        options.value(IN_CLEAR, Values::flag).orElse(defaults.loginInClear()),
        null);
  }

  /** Gives a plain {@code xmpp://} connector STARTTLS, if the broker has a key. */
  static ConnectorConfig withStartTls(
      ConnectorConfig plain, Element connector, Element options, SslContextReader keys) {
    var xmpp = (XmppOptions) plain.dialect();
    if (!keys.hasKey()) {
      options.apply(List.of(TlsOptionsReader.WITHOUT_TLS));
      if (!xmpp.loginInClear()) {
        connector.remark(
            Verdict.WARNED,
            "nobody can log in until the broker has an <sslContext> with a keyStore, or the URI has "
                + IN_CLEAR
                + "=true");
      }
      return plain;
    }
    Optional<XmppOptions> secured =
        TlsOptionsReader.read(connector, options, keys).map(xmpp::withStartTls);
    return new ConnectorConfig(
        plain.name(),
        plain.scheme(),
        plain.host(),
        plain.port(),
        plain.maximumConnections(),
        secured.orElse(xmpp),
        null,
        plain.optional());
  }
}

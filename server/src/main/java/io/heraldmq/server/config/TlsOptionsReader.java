package io.heraldmq.server.config;

import io.heraldmq.protocols.Tls;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/** Reads the TLS options in a connector's URI. Each may have {@code transport.} before it. */
final class TlsOptionsReader {
  private static final String PREFIX = "transport.";

  static final Rule WITHOUT_TLS =
      Rule.refuse(
          ConnectorOptionsReader.alsoAsTransportOptions(
              "needClientAuth wantClientAuth enabledProtocols enabledCipherSuites verifyHostName"),
          "this connector has no TLS; remove the option, or write ssl://");

  private static final Rule HOST_NAMES =
      Rule.refuse(
              ConnectorOptionsReader.alsoAsTransportOptions("verifyHostName"),
              "Herald does not match a client's certificate to its address; set it to false")
          .unless(false);

  private final Element options;

  private TlsOptionsReader(Element options) {
    this.options = options;
  }

  /** Empty after a finding that stops the start. */
  static Optional<Tls> read(Element connector, Element options, SslContextReader keys) {
    options.apply(List.of(HOST_NAMES));
    var reader = new TlsOptionsReader(options);
    String need = reader.spelling("needClientAuth");
    String want = reader.spelling("wantClientAuth");
    String protocols = reader.spelling("enabledProtocols");
    String suites = reader.spelling("enabledCipherSuites");
    boolean needed = options.value(need, Values::flag).orElse(false);
    boolean wanted = options.value(want, Values::flag).orElse(false);
    if (needed && keys.trustsNobody()) {
      options.judgeAttribute(need, Verdict.INVALID, "needs a trustStore in <sslContext>");
    }
    return keys.contextFor(connector)
        .map(
            context -> {
              SSLParameters parameters = serverDefaults(context);
              if (needed) {
                parameters.setNeedClientAuth(true);
              } else {
                parameters.setWantClientAuth(wanted);
              }
              // The supported protocols include those that the JVM has switched off as unsafe.
              reader
                  .chosen(protocols, parameters.getProtocols())
                  .ifPresent(parameters::setProtocols);
              reader
                  .chosen(suites, context.getSupportedSSLParameters().getCipherSuites())
                  .ifPresent(parameters::setCipherSuites);
              return new Tls(context, parameters);
            });
  }

  /** Applies a client's choice of protocols and cipher suites, whose names have this prefix. */
  static void narrow(Element options, String prefix, SSLParameters parameters) {
    var reader = new TlsOptionsReader(options);
    reader
        .chosen(prefix + "enabledProtocols", parameters.getProtocols())
        .ifPresent(parameters::setProtocols);
    reader
        .chosen(prefix + "enabledCipherSuites", parameters.getCipherSuites())
        .ifPresent(parameters::setCipherSuites);
  }

  private static SSLParameters serverDefaults(SSLContext context) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    return engine.getSSLParameters();
  }

  private String spelling(String name) {
    boolean bare = options.attribute(name).isPresent();
    if (options.attribute(PREFIX + name).isEmpty()) {
      return name;
    }
    if (bare) {
      options.judgeAttribute(name, Verdict.INVALID, "is also given as " + PREFIX + name);
    }
    return PREFIX + name;
  }

  private Optional<String[]> chosen(String option, String[] available) {
    Optional<Set<String>> asked = options.value(option, Values::names);
    if (asked.isEmpty()) {
      return Optional.empty();
    }
    List<String> offered = List.of(available);
    List<String> usable = asked.get().stream().filter(offered::contains).toList();
    List<String> left = asked.get().stream().filter(name -> !offered.contains(name)).toList();
    if (usable.isEmpty()) {
      options.judgeAttribute(
          option,
          Verdict.INVALID,
          "this Java allows none of these; it has, for one, " + offered.get(0));
    } else if (!left.isEmpty()) {
      options.judgeAttribute(
          option, Verdict.WARNED, "this Java does not allow " + left + ", so only the rest apply");
    }
    return Optional.of(usable.toArray(String[]::new));
  }
}

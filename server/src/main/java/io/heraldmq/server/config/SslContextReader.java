package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Verdict;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * Reads the broker's key and whom it trusts: from {@code <sslContext>}, or without one from the
 * {@code javax.net.ssl} system properties. It opens the stores only if a connector needs them.
 */
final class SslContextReader {
  private static final String PROPERTY_PREFIX = "javax.net.ssl.";

  private static final List<Rule> RULES =
      List.of(
          Rule.notNeeded("secureRandomAlgorithm", "Herald uses the JVM's default"),
          Rule.refuse(
              "crlPath",
              "Herald reads no revocation list; to shut a certificate out, remove it from the trust"
                  + " store or its user from the users file, and remove this"),
          Rule.refuse(
              "provider keyManagers trustManagers secureRandom SSLContext",
              "Herald uses the JVM's TLS with keyStore and trustStore files; remove this"));

  private final Optional<Element> outer;
  private final Optional<Element> element;
  private final Surroundings around;
  private Optional<SSLContext> context = Optional.empty();
  private boolean needed;

  SslContextReader(Element broker, Surroundings around) {
    this.around = around;
    outer = broker.child("sslContext");
    element = outer.flatMap(holder -> BeansReader.inline(holder).child("sslContext"));
  }

  /** Empty after a finding, which goes on the connector if there is no element to take it. */
  Optional<SSLContext> contextFor(Element connector) {
    return load(connector, true);
  }

  /** For a bridge, which needs no key of its own. Call it after the listeners are read. */
  Optional<SSLContext> diallingContextFor(Element connector) {
    return load(connector, false);
  }

  private Optional<SSLContext> load(Element connector, boolean needsKey) {
    if (!needed) {
      needed = true;
      Element place = element.orElse(connector);
      element.ifPresent(found -> found.apply(RULES));
      try {
        context = Optional.of(build(needsKey));
      } catch (BadValueException e) {
        place.remark(Verdict.INVALID, String.valueOf(e.getMessage()));
      }
    }
    return context;
  }

  boolean hasKey() {
    return setting("keyStore").isPresent();
  }

  /** As in Classic, only without an element does the JVM's own trust store count. */
  boolean trustsNobody() {
    return element.isPresent() && attribute("trustStore").orElse("").isEmpty();
  }

  /** Call it after the connectors are read. */
  void judgeIfUnused() {
    if (!needed) {
      outer.ifPresent(
          found -> found.judge(Verdict.NOT_NEEDED, "no connector that Herald serves uses TLS"));
    }
  }

  private SSLContext build(boolean needsKey) {
    // All are asked for first, so that one mistake does not leave the others looking unknown.
    StoreSettings keys = new StoreSettings("keyStore");
    StoreSettings trust = new StoreSettings("trustStore");
    Optional<String> keyPassword = attribute("keyStoreKeyPassword");
    String protocol = attribute("protocol").orElse("TLS");
    var keyManagers =
        keys.open().map(store -> store.keyManagers(keys.algorithm, keyPassword)).orElse(null);
    if (keyManagers == null && needsKey) {
      throw new BadValueException(
          element.isPresent()
              ? "needs a keyStore"
              : "needs a key: add an <sslContext>, or set javax.net.ssl.keyStore");
    }
    TrustManager[] trustManagers =
        trust
            .open()
            .map(store -> store.trustManagers(trust.algorithm))
            .orElse(trustsNobody() ? new TrustManager[0] : null);
    try {
      SSLContext made = SSLContext.getInstance(protocol);
      made.init(keyManagers, trustManagers, null);
      return made;
    } catch (GeneralSecurityException e) {
      throw new BadValueException("cannot set up TLS: " + e.getMessage());
    }
  }

  private Optional<String> attribute(String name) {
    return element.flatMap(found -> found.value(name, Function.identity()));
  }

  private Optional<String> setting(String name) {
    return element.isPresent() ? attribute(name) : around.systemProperty(PROPERTY_PREFIX + name);
  }

  private final class StoreSettings {
    private final String label;
    private final Optional<String> location;
    private final Optional<String> type;
    private final Optional<String> password;
    private final Optional<String> algorithm;

    StoreSettings(String name) {
      label = element.isPresent() ? name : PROPERTY_PREFIX + name;
      location = setting(name).filter(text -> !text.isEmpty());
      type = setting(name + "Type");
      password = setting(name + "Password");
      algorithm = attribute(name + "Algorithm");
    }

    Optional<KeyStoreFile> open() {
      return location.map(
          text -> new KeyStoreFile(label, around.locate(text), type, password, around.sources()));
    }
  }
}

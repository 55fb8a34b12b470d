package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;

/** Reads {@code useJmx} and {@code <managementContext>}. */
final class JmxReader {
  private static final int USUAL_PORT = 1099;
  private static final int LAST_PORT = 65_535;

  private JmxReader() {}

  static JmxConfig read(Element broker, boolean hasUsers) {
    boolean enabled = broker.value("useJmx", Values::flag).orElse(true);
    Element context =
        broker
            .child("managementContext")
            .flatMap(outer -> outer.child("managementContext"))
            .orElse(null);
    if (context == null) {
      return new JmxConfig(enabled, JmxConfig.DEFAULTS.domain(), null);
    }
    context.apply(
        List.of(
            notNeeded(
                """
                createMBeanServer useMBeanServer findTigerMbeanServer mBeanServer MBeanServer
                brokerName allowRemoteAddressInMBeanNames suppressMBean""",
                "it tunes Classic's MBeans"),
            warn("environment", "remote JMX logs in the broker's own users"),
            warn("sslContext", "remote JMX has no TLS")));
    String domain =
        context.value("jmxDomainName", JmxReader::word).orElse(JmxConfig.DEFAULTS.domain());
    JmxConfig.Remote remote = readRemote(context);
    if (!context.value("createConnector", Values::flag).orElse(false)) {
      return new JmxConfig(enabled, domain, null);
    } else if (!enabled) {
      context.judgeAttribute("createConnector", Verdict.NOT_NEEDED, "useJmx is false");
    } else if (!hasUsers) {
      context.judgeAttribute(
          "createConnector",
          Verdict.WARNED,
          "remote JMX needs a login, so its port stays closed until users are configured");
    } else if (context.attribute("sslContext").isPresent()
        || !context.children("sslContext").isEmpty()) {
      context.judgeAttribute(
          "createConnector", Verdict.WARNED, "the port stays closed, as it cannot have TLS");
    } else {
      return new JmxConfig(true, domain, remote);
    }
    return new JmxConfig(enabled, domain, null);
  }

  private static JmxConfig.Remote readRemote(Element context) {
    int port = context.value("connectorPort", Values.intIn(1, LAST_PORT)).orElse(USUAL_PORT);
    return new JmxConfig.Remote(
        context.value("connectorHost", Values::text).orElse("127.0.0.1"),
        port,
        context.value("rmiServerPort", Values.intIn(0, LAST_PORT)).filter(n -> n > 0).orElse(port),
        context.value("connectorPath", path -> word(path.replaceFirst("^/", ""))).orElse("jmxrmi"));
  }

  private static String word(String text) {
    if (!text.matches("[\\w./-]+")) {
      throw new BadValueException("must be made of letters, digits and . _ - /");
    }
    return text;
  }
}

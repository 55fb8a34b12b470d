package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.refuse;

import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import java.util.List;

/** Judges JMS bridges, proxies, hooks and services. Herald has none, so empty lists are fine. */
final class ExtensionsReader {
  private static final String ROUTING =
      "Herald cannot route messages this way; remove it if no application relies on it";

  private ExtensionsReader() {}

  static void read(Element broker) {

    readList(
        broker,
        "jmsBridgeConnectors",
        List.of(refuse("jmsQueueConnector jmsTopicConnector", ROUTING)));
    readList(broker, "proxyConnectors", List.of(refuse("proxyConnector", ROUTING)));
    readList(broker, "shutdownHooks", List.of());
    readList(broker, "services", List.of());
    broker.children("bean").forEach(BeansReader::judgeBean);
  }

  private static void readList(Element broker, String name, List<Rule> rules) {
    for (Element list : broker.children(name)) {
      list.apply(rules);
      list.apply(List.of(refuse("ref", "Herald runs no Spring beans; remove it")));
      list.children("bean").forEach(BeansReader::judgeBean);
    }
  }
}

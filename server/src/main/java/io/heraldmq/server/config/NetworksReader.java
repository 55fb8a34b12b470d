package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;
import static io.heraldmq.server.config.tree.Rule.warn;
import static java.util.stream.Collectors.joining;

import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.protocols.openwire.BridgeConfig;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads {@code <networkConnectors>}: the brokers that this one dials. */
final class NetworksReader {
  private static final String NO_DISCOVERY =
      "Herald does not discover brokers; list them, as in"
          + " <networkConnector uri=\"static:(tcp://one:61616,tcp://two:61616)\"/>";

  private static final List<Rule> LIST_RULES =
      List.of(
          refuse("multicastNetworkConnector ldapNetworkConnector", NO_DISCOVERY),
          refuse("ref", "Herald runs no Spring beans; remove it"));

  private static final List<Rule> RULES =
      List.of(
          notNeeded(
              """
              dispatchAsync advisoryPrefetchSize advisoryAckPercentage gcDestinationViews
              gcSweepTime useBrokerNamesAsIdSeed clientIdToken brokerName brokerURL localUri
              objectName brokerService conduitNetworkQueueSubscriptions""",
              "it tunes Classic's bridges"),
          notNeeded("alwaysSyncSend", "a message leaves only once the other broker has it"),
          notNeeded("checkDuplicateMessagesOnDuplex", "between two Heralds, nothing comes twice"),
          notNeeded("syncDurableSubs", "Herald keeps track of durable subscriptions by itself"),
          warn("useCompression", "Herald forwards a body as it is").unless(false),
          warn("advisoryForFailedForward", "Herald logs a refusal instead").unless(false),
          warn("suppressDuplicateQueueSubscriptions", "a queue's messages take every route")
              .unless(false),
          warn("suppressDuplicateTopicSubscriptions", "a topic's messages take the shortest route")
              .unless(true),
          refuse(
                  "useVirtualDestSubs",
                  "Herald does not take a virtual destination for demand; remove this, and list its"
                      + " topic under <staticallyIncludedDestinations>")
              .unless(false),
          refuse("autoStart", "Herald starts every bridge; remove this one").unless(true),
          refuse("discoveryAgent", NO_DISCOVERY),
          refuse("sslContext", "a bridge uses the broker's <sslContext>; remove this one"),
          refuse(
              "bridgeFactory connectionFilter durableDestinations",
              "Herald cannot do this; remove it if no application relies on it"));

  private NetworksReader() {}

  static List<BridgeConfig> read(Element broker, SslContextReader keys) {
    List<BridgeConfig> bridges = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Element list : broker.children("networkConnectors")) {
      list.apply(LIST_RULES);
      list.children("bean").forEach(BeansReader::judgeBean);
      for (Element connector : list.children("networkConnector")) {
        for (BridgeConfig bridge : readConnector(connector, keys)) {
          bridges.add(bridge);
          if (!seen.add(bridge.rules().name() + bridge.addresses().get())) {
            connector.remark(
                Verdict.INVALID, "needs a name of its own, as another connector has its address");
          }
        }
      }
    }
    return List.copyOf(bridges);
  }

  private static List<BridgeConfig> readConnector(Element connector, SslContextReader keys) {
    connector.apply(RULES);
    BridgeRules rules = readRules(connector);
    boolean duplex = connector.value("duplex", Values::flag).orElse(false);
    BridgeConfig.Login local =
        readLogin(connector, "userName", "password").orElse(BridgeConfig.Login.NONE);
    BridgeConfig.Login remote =
        readLogin(connector, "remoteUserName", "remotePassword").orElse(local);
    Optional<NetworkUri> uri =
        connector
            .required("uri", ConnectorUri::schemeOf)
            .filter(scheme -> isListed(scheme, connector))
            .flatMap(scheme -> connector.value("uri", NetworkUri::parse));
    if (uri.isEmpty()) {
      return List.of();
    }
    BridgeConfig.Backoff backoff =
        DialOptionsReader.backoff(connector.options("uri", uri.get().options()));
    List<BridgeConfig> bridges = new ArrayList<>();
    for (List<ConnectorUri> choices : uri.get().bridges()) {
      List<BridgeConfig.Address> addresses =
          choices.stream().map(to -> DialOptionsReader.address(connector, to, keys)).toList();
      bridges.add(new BridgeConfig(rules, duplex, () -> addresses, local, remote, backoff));
    }
    return bridges;
  }

  private static boolean isListed(String scheme, Element connector) {
    boolean listed = NetworkUri.SCHEMES.contains(scheme);
    if (!listed) {
      connector.judgeAttribute("uri", Verdict.REFUSED, NO_DISCOVERY);
    }
    return listed;
  }

  private static Optional<BridgeConfig.Login> readLogin(
      Element connector, String userAttribute, String passwordAttribute) {
    String password = connector.value(passwordAttribute, Function.identity()).orElse(null);
    return connector
        .value(userAttribute, Function.identity())
        .filter(name -> !name.isEmpty())
        .map(name -> new BridgeConfig.Login(name, password));
  }

  private static BridgeRules readRules(Element connector) {
    BridgeRules usual = BridgeRules.DEFAULTS;
    Function<String, Integer> hops = Values.intIn(BridgeRules.UNLIMITED, Integer.MAX_VALUE);
    int ttl = connector.value("networkTTL", hops).orElse(usual.messageTtl());
    return new BridgeRules(
        connector.value("name", Values::text).orElse(usual.name()),
        connector.value("messageTTL", hops).orElse(ttl),
        connector.value("consumerTTL", hops).orElse(ttl),
        connector
            .value("prefetchSize", Values.intIn(1, Integer.MAX_VALUE))
            .map(asked -> Math.min(asked, BridgeRules.MOST_PREFETCH))
            .orElse(usual.prefetch()),
        connector.value("conduitSubscriptions", Values::flag).orElse(usual.conduit()),
        connector.value("dynamicOnly", Values::flag).orElse(usual.dynamicOnly()),
        connector
            .value("decreaseNetworkConsumerPriority", Values::flag)
            .orElse(usual.decreasePriority()),
        connector
            .value("consumerPriorityBase", Values.intIn(Byte.MIN_VALUE, Byte.MAX_VALUE))
            .orElse(usual.priorityBase()),
        connector.value("bridgeTempDestinations", Values::flag).orElse(usual.temporaries()),
        connector.value("staticBridge", Values::flag).orElse(usual.staticOnly()),
        connector.value("flowBack", Values::flag).orElse(usual.flowBack()),
        connector.value("inDoubtTimeout", Values::bound).orElse(usual.holdMillis()),
        connector
            .value("destinationFilter", NetworksReader::advisoryTopics)
            .orElse(usual.consumerAdvisories()),
        patternsIn(connector, "dynamicallyIncludedDestinations"),
        patternsIn(connector, "excludedDestinations"),
        patternsIn(connector, "staticallyIncludedDestinations"));
  }

  /** As in Classic, the names may leave out the start that they all share. */
  private static String advisoryTopics(String text) {
    if (Values.names(text).isEmpty()) {
      throw new BadValueException("must name advisory topics, such as Queue.orders.>");
    }
    return Values.names(text).stream()
        .map(
            name ->
                name.startsWith("ActiveMQ.Advisory.") ? name : "ActiveMQ.Advisory.Consumer." + name)
        .collect(joining(","));
  }

  private static List<DestinationPattern> patternsIn(Element connector, String listName) {
    List<Destination> names = new ArrayList<>();
    for (Element list : connector.children(listName)) {
      list.children("queue").forEach(queue -> names.addAll(named(queue, Destination.Kind.QUEUE)));
      list.children("topic").forEach(topic -> names.addAll(named(topic, Destination.Kind.TOPIC)));
      list.apply(
          List.of(
              refuse(
                  "tempQueue tempTopic",
                  "only bridgeTempDestinations decides on these; remove this")));
    }
    return names.stream().distinct().map(DestinationPattern::new).toList();
  }

  private static List<Destination> named(Element element, Destination.Kind kind) {
    return DestinationsReader.named(
        element,
        text -> {
          if (text.contains("?forceDurable")) {
            throw new BadValueException(
                "must have no forceDurable; give the other broker a durable subscriber instead");
          }
          return DestinationsReader.parse(text, kind);
        });
  }
}

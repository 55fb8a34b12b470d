package io.heraldmq.protocols.openwire;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.openwire.BrokerInfo;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bridge's settings as a broker's introduction carries them, under ActiveMQ's names. */
final class BridgeProperties {
  /** Says that a broker keeps the numbers of transfers, and lists its durable subscriptions. */
  static final String HERALD = "heraldBridge=1\n";

  private final Properties properties = new Properties();

  private BridgeProperties() {}

  /**
   * @throws IllegalArgumentException if they cannot be read
   */
  static BridgeProperties of(BrokerInfo broker) {
    var read = new BridgeProperties();
    try {
      read.properties.load(new StringReader(requireNonNullElse(broker.networkProperties(), "")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return read;
  }

  /** ActiveMQ logs in to itself with the login here, to serve the far end of a duplex bridge. */
  static String write(BridgeRules rules, boolean duplex, BridgeConfig.Login login) {
    var out = new BridgeProperties();
    out.put("name", rules.name());
    out.put("duplex", duplex);
    out.put("messageTTL", rules.messageTtl());
    out.put("consumerTTL", rules.consumerTtl());
    out.put("prefetchSize", rules.prefetch());
    out.put("conduitSubscriptions", rules.conduit());
    out.put("dynamicOnly", rules.dynamicOnly());
    out.put("decreaseNetworkConsumerPriority", rules.decreasePriority());
    out.put("consumerPriorityBase", rules.priorityBase());
    out.put("bridgeTempDestinations", rules.temporaries());
    out.put("staticBridge", rules.staticOnly());
    out.put("flowBack", rules.flowBack());
    out.put("inDoubtTimeout", rules.holdMillis());
    out.put("destinationFilter", rules.consumerAdvisories());
    out.put("dynamicallyIncludedDestinations", listOf(rules.included()));
    out.put("excludedDestinations", listOf(rules.excluded()));
    out.put("staticallyIncludedDestinations", listOf(rules.pushed()));
    out.put("userName", login.userName());
    out.put("password", login.password());
    var text = new StringWriter();
    try {
      out.properties.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // ActiveMQ reads the text's bytes as ISO 8859-1.
    return HERALD + text.toString().chars().mapToObj(BridgeProperties::ascii).collect(joining());
  }

  static boolean isHerald(BrokerInfo broker) {
    return requireNonNullElse(broker.networkProperties(), "").startsWith(HERALD);
  }

  /**
   * @throws IllegalArgumentException if a number is none
   */
  BridgeRules rules() {
    BridgeRules usual = BridgeRules.DEFAULTS;
    return new BridgeRules(
        properties.getProperty("name", usual.name()),
        number("messageTTL", usual.messageTtl()),
        number("consumerTTL", usual.consumerTtl()),
        Math.max(1, Math.min(BridgeRules.MOST_PREFETCH, number("prefetchSize", usual.prefetch()))),
        flag("conduitSubscriptions", usual.conduit()),
        flag("dynamicOnly", usual.dynamicOnly()),
        flag("decreaseNetworkConsumerPriority", usual.decreasePriority()),
        (byte) number("consumerPriorityBase", usual.priorityBase()),
        flag("bridgeTempDestinations", usual.temporaries()),
        flag("staticBridge", usual.staticOnly()),
        flag("flowBack", usual.flowBack()),
        Long.parseLong(properties.getProperty("inDoubtTimeout", "" + usual.holdMillis())),
        properties.getProperty("destinationFilter", usual.consumerAdvisories()),
        patterns("dynamicallyIncludedDestinations"),
        patterns("excludedDestinations"),
        patterns("staticallyIncludedDestinations"));
  }

  private void put(String name, @Nullable Object value) {
    if (value != null) {
      properties.setProperty(name, value.toString());
    }
  }

  private int number(String name, int usual) {
    return Integer.parseInt(properties.getProperty(name, Integer.toString(usual)));
  }

  private boolean flag(String name, boolean usual) {
    return Boolean.parseBoolean(properties.getProperty(name, Boolean.toString(usual)));
  }

  private List<DestinationPattern> patterns(String name) {
    String list = properties.getProperty(name, "").replaceAll("^\\[|]$", "");
    return Stream.of(list.split(",", -1))
        .map(item -> item.split("\\?", -1)[0].strip())
        .filter(item -> !item.isEmpty())
        .map(item -> new DestinationPattern(Destination.parse(item, Destination.Kind.QUEUE)))
        .toList();
  }

  private static @Nullable List<DestinationPattern> listOf(List<DestinationPattern> patterns) {
    return patterns.isEmpty() ? null : patterns;
  }

  private static String ascii(int character) {
    return character < 128 ? Character.toString(character) : "\\u%04x".formatted(character);
  }
}

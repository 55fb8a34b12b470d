package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.protocols.Dialect;
import io.heraldmq.protocols.auto.AutoDialect;
import io.heraldmq.protocols.auto.Greeting;
import io.heraldmq.protocols.http.Sites;
import io.heraldmq.protocols.http.Subprotocol;
import io.heraldmq.protocols.http.WebSocketDialect;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads the options of the connectors that carry several protocols: ws, wss and auto. */
final class CarrierReader {
  private static final List<Rule> WEB_SOCKET_RULES =
      List.of(
          warn(
              "websocket.maxTextMessageSize websocket.maxBinaryMessageSize",
              "wireFormat.maxFrameSize is the one limit on a frame"),
          warn(
              "websocket.maxIdleTime transport.maxIdleTime",
              "each protocol's own heart-beats decide when a client is silent"),
          warn("jetty.config", "Herald has no Jetty, and does not read this file"),
          notNeeded("http.enableTrace", "this port takes only WebSocket connections"));

  private static final List<Rule> AUTO_RULES =
      List.of(
          notNeeded("maxConnectionThreadPoolSize", "one thread serves every connection"),
          warn("protocolDetectionTimeOut", "a client has 30 seconds to begin").unless("30000"));

  private CarrierReader() {}

  static boolean has(String scheme) {
    return scheme.matches("wss?|auto(\\+nio)?(\\+ssl)?");
  }

  static Dialect read(String scheme, Element options, Sites sites) {
    return scheme.startsWith("ws") ? readWebSocket(options, sites) : readAuto(options);
  }

  private static Dialect readWebSocket(Element options, Sites sites) {
    options.apply(WEB_SOCKET_RULES);
    Map<Subprotocol, Dialect> carried = new EnumMap<>(Subprotocol.class);
    for (Subprotocol each : Subprotocol.values()) {
      carried.put(each, readOne(lower(each), lower(each), options));
    }
    return new WebSocketDialect(carried, sites);
  }

  private static Dialect readAuto(Element options) {
    options.apply(AUTO_RULES);
    Map<Greeting, Dialect> choices = new EnumMap<>(Greeting.class);
    for (Greeting each :
        options
            .value("auto.protocols", CarrierReader::greetings)
            .orElse(EnumSet.allOf(Greeting.class))) {
      choices.put(
          each,
          each == Greeting.OPENWIRE
              ? readOne("tcp", "default", options)
              : readOne(lower(each), lower(each), options));
    }
    if (choices.containsKey(Greeting.OPENWIRE)) {
      // The other protocols have no use for these, and have said so.
      for (String name : List.of("maxInactivityDuration", "maxInactivityDurationInitalDelay")) {
        options.judgeAttribute("wireFormat." + name, Verdict.HONOURED, "for OpenWire");
      }
    }
    return new AutoDialect(choices);
  }

  /** For STOMP, say, {@code wireFormat.stomp.NAME} goes before {@code wireFormat.NAME}. */
  private static Dialect readOne(String scheme, String scope, Element options) {
    return options.readPreferring(
        name -> name.replace("wireFormat.", "wireFormat." + scope + "."),
        scoped -> Dialects.read(scheme, scoped));
  }

  private static Set<Greeting> greetings(String text) {
    Set<Greeting> chosen = EnumSet.noneOf(Greeting.class);
    for (String name : Values.names(Values.text(text).toLowerCase(Locale.ROOT))) {
      chosen.add(
          switch (name) {
            case "default", "openwire" -> Greeting.OPENWIRE;
            case "stomp" -> Greeting.STOMP;
            case "mqtt" -> Greeting.MQTT;
            case "amqp" -> Greeting.AMQP;
            default -> throw new BadValueException("must list default, stomp, mqtt or amqp");
          });
    }
    return chosen;
  }

  private static String lower(Enum<?> protocol) {
    return protocol.name().toLowerCase(Locale.ROOT);
  }
}

package io.heraldmq.server.config;

import static java.util.Objects.requireNonNull;

import io.heraldmq.protocols.Dialect;
import io.heraldmq.server.config.tree.Element;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The protocols that a connector's URI can name, each with the reader of its own options. */
final class Dialects {
  /** By the scheme without its {@code +nio} and {@code +ssl}. */
  private static final Map<String, Function<Element, Dialect>> READERS =
      Map.ofEntries(
          Map.entry("amqp", AmqpOptionsReader::read),
          Map.entry("stomp", StompOptionsReader::read),
          Map.entry("xmpp", XmppOptionsReader::read),
          Map.entry("tcp", OpenWireOptionsReader::read),
          Map.entry("mqtt", MqttOptionsReader::read),
          Map.entry("nio", OpenWireOptionsReader::read),
          Map.entry("ssl", OpenWireOptionsReader::read));

  private Dialects() {}

  static boolean has(String scheme) {
    return READERS.containsKey(protocolOf(scheme));
  }

  static List<String> names() {
    return READERS.keySet().stream().sorted().toList();
  }

  static Dialect read(String scheme, Element options) {
    return requireNonNull(READERS.get(protocolOf(scheme))).apply(options);
  }

  private static String protocolOf(String scheme) {
    return scheme.replaceFirst("(\\+nio)?(\\+ssl)?$", "");
  }
}

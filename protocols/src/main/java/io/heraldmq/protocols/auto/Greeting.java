package io.heraldmq.protocols.auto;

import java.util.regex.Pattern;

/** How the clients of each protocol begin. */
public enum Greeting {
  /** A frame's length, the type of a WireFormatInfo, and its magic. */
  OPENWIRE("....\\x01Act"),
  STOMP("[\\r\\n]*(CONNECT|STOMP)"),
  /** A CONNECT, its length, and the name MQTT or MQIsdp. */
  MQTT("\\x10[\\x80-\\xFF]{0,3}[\\x00-\\x7F]\\x00[\\x04\\x06]M"),
  AMQP("AMQP");

  /** Of bytes read as Latin-1. */
  final Pattern pattern;

  Greeting(String regex) {
    pattern = Pattern.compile(regex, Pattern.DOTALL);
  }
}

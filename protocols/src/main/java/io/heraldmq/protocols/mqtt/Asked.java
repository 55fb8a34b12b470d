package io.heraldmq.protocols.mqtt;

import io.heraldmq.engine.Session;
import io.netty.handler.codec.mqtt.MqttProperties;
import org.jspecify.annotations.Nullable;

/** Reads the properties of a client's packet. */
final class Asked {
  static final long ABSENT = -1;

  private Asked() {}

  /** Every number in MQTT is unsigned. */
  static long number(MqttProperties properties, int id) {
    return properties.getProperty(id) instanceof MqttProperties.IntegerProperty number
        ? Integer.toUnsignedLong(number.value())
        : ABSENT;
  }

  static long positive(MqttProperties properties, int id, long unlessGiven) throws Violation {
    long value = number(properties, id);
    if (value == 0) {
      throw Violation.ofProtocol("property %d may not be 0".formatted(id));
    }
    return value == ABSENT ? unlessGiven : value;
  }

  static @Nullable String text(MqttProperties properties, int id) {
    return properties.getProperty(id) instanceof MqttProperties.StringProperty text
        ? text.value()
        : null;
  }

  static long sessionMillis(long seconds) {
    return seconds == 0xFFFF_FFFFL ? Session.NEVER : Math.max(0, seconds) * 1_000;
  }
}

package io.heraldmq.protocols.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.protocols.text.Texts;
import io.heraldmq.protocols.text.Transformation;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a PUBLISH out of a message from any protocol. */
final class Outgoing {
  private static final byte[] NOTHING = {};

  // Decoded, they take many times their size. All that an MQTT client may send fits.
  private static final int MOST_PROPERTY_BYTES = 2 << 20;

  private Outgoing() {}

  /** Without a wish of its sender's, a persistent message goes where it cannot be lost. */
  static int qos(Message message) {
    Object wish = MessageProperties.get(message.properties(), Incoming.QOS);
    if (wish instanceof Number number) {
      return Math.max(0, Math.min(2, number.intValue()));
    }
    if (wish instanceof String text && text.matches("[012]")) {
      return Integer.parseInt(text);
    }
    return message.persistent() ? 1 : 0;
  }

  static byte[] payload(Message message, int mostBytes) throws IOException {
    if (message.subject() != null) {
      return requireNonNull(Transformation.of(message, null)).document().getBytes(UTF_8);
    }
    byte[] content = Bodies.plain(message, mostBytes);
    return switch (message.bodyType()) {
      case TEXT -> Texts.toUtf8(content);
      case MAP -> describeMap(content).getBytes(UTF_8);
      case NONE, BYTES, STREAM, OBJECT, BLOB -> content;
    };
  }

  /** In ActiveMQ's form, {@code {name=value}}. */
  private static String describeMap(byte[] content) throws IOException {
    if (content.length > Transformation.MOST_BYTES) {
      throw new IOException("its map has over %d bytes".formatted(Transformation.MOST_BYTES));
    }
    try {
      return MessageProperties.decode(content.length == 0 ? null : content).toString();
    } catch (MalformedPropertiesException e) {
      throw new IOException("its map cannot be read: " + e.getMessage(), e);
    }
  }

  /** A subscription identifier of 0 is none. */
  static byte[] properties(Message message, int subscriptionId, long nowMillis) throws IOException {
    boolean text = message.bodyType() == BodyType.TEXT;
    boolean plain = Incoming.isPlain(message.properties());
    Destination replyTo = message.replyTo();
    String correlationId = message.correlationId();
    if (plain
        && !text
        && subscriptionId == 0
        && message.expiration() <= 0
        && replyTo == null
        && correlationId == null) {
      return NOTHING;
    }
    byte[] stored = message.properties();
    if (stored != null && stored.length > MOST_PROPERTY_BYTES) {
      throw new IOException("its properties have over %d bytes".formatted(MOST_PROPERTY_BYTES));
    }
    var out = new Fields();
    if (text) {
      out.oneByte(MqttProperties.PAYLOAD_FORMAT_INDICATOR).oneByte(1);
    }
    if (subscriptionId != 0) {
      out.oneByte(MqttProperties.SUBSCRIPTION_IDENTIFIER).variable(subscriptionId);
    }
    if (message.expiration() > 0) {
      long seconds = Math.max(0, -Math.floorDiv(nowMillis - message.expiration(), 1_000));
      out.oneByte(MqttProperties.PUBLICATION_EXPIRY_INTERVAL)
          .fourBytes((int) Math.min(0xFFFF_FFFFL, seconds));
    }
    if (replyTo != null && replyTo.kind() == Destination.Kind.TOPIC && !replyTo.isComposite()) {
      out.property(MqttProperties.RESPONSE_TOPIC, Fields.utf8(Names.nameOf(replyTo)));
    }
    Map<String, @Nullable Object> values = MessageProperties.decode(plain ? null : stored);
    if (values.get(Incoming.CORRELATION_DATA) instanceof byte[] data) {
      out.property(MqttProperties.CORRELATION_DATA, data);
    } else if (correlationId != null) {
      out.property(MqttProperties.CORRELATION_DATA, correlationId.getBytes(UTF_8));
    }
    if (values.get(Incoming.CONTENT_TYPE) instanceof String type) {
      out.property(MqttProperties.CONTENT_TYPE, Fields.utf8(type));
    }
    addUserProperties(values, out);
    return out.toBytes();
  }

  private static void addUserProperties(Map<String, @Nullable Object> values, Fields out) {
    if (values.get(Incoming.USER_PROPERTIES) instanceof List<?> pairs) {
      for (int i = 0; i + 1 < pairs.size(); i += 2) {
        addUserProperty(String.valueOf(pairs.get(i)), pairs.get(i + 1), out);
      }
    } else {
      values.forEach(
          (name, value) -> {
            if (!Incoming.isReserved(name)) {
              addUserProperty(name, value, out);
            }
          });
    }
  }

  private static void addUserProperty(String name, @Nullable Object value, Fields out) {
    if (value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Character) {
      out.property(MqttProperties.USER_PROPERTY, Fields.utf8(name), Fields.utf8(value.toString()));
    }
  }
}

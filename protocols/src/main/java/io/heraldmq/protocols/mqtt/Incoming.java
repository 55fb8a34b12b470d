package io.heraldmq.protocols.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.engine.Retention;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.protocols.text.Texts;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the broker's message of an MQTT one. {@link Outgoing} is the way back. */
final class Incoming {
  static final String OWN_PREFIX = "ActiveMQ.";
  static final String QOS = "ActiveMQ.MQTT.QoS";
  static final String CONTENT_TYPE = "content-type";

  /** Correlation data that cannot be a correlation ID. */
  static final String CORRELATION_DATA = "ActiveMQ.MQTT.CorrelationData";

  /** Names and values by turns, if the message's own properties cannot hold them all. */
  static final String USER_PROPERTIES = "ActiveMQ.MQTT.UserProperties";

  // Longer texts do not fit all of OpenWire's encodings.
  private static final int LONGEST_HEADER = 8_000;

  /** The properties of a message that has none from its sender, by QoS and then retention. */
  private static final List<byte[]> PLAIN =
      IntStream.range(0, 6)
          .mapToObj(i -> MessageProperties.encode(flags(i / 2, i % 2 == 1)))
          .toList();

  private Incoming() {}

  static Message message(
      MessageId id,
      Destination topic,
      int qos,
      boolean retain,
      MqttProperties properties,
      ByteBuf payload)
      throws Violation {
    long nowMillis = System.currentTimeMillis();
    Message.Builder message = Message.builder(id, topic).persistent(qos > 0).timestamp(nowMillis);
    if (Asked.number(properties, MqttProperties.PAYLOAD_FORMAT_INDICATOR) != 1) {
      message.bodyType(BodyType.BYTES).content(ByteBufUtil.getBytes(payload));
    } else {
      message.bodyType(BodyType.TEXT).content(textOf(payload));
    }
    // The codec's isEmpty() does not count user properties.
    if (properties == MqttProperties.NO_PROPERTIES || properties.listAll().isEmpty()) {
      return message.properties(PLAIN.get(2 * qos + (retain ? 1 : 0))).build();
    }
    long seconds = Asked.number(properties, MqttProperties.PUBLICATION_EXPIRY_INTERVAL);
    if (seconds != Asked.ABSENT) {
      message.expiration(nowMillis + seconds * 1_000);
    }
    String responseTopic = Asked.text(properties, MqttProperties.RESPONSE_TOPIC);
    if (responseTopic != null && responseTopic.length() > LONGEST_HEADER / 3) {
      throw new Violation(Reason.TOPIC_INVALID, "its response topic is too long");
    } else if (responseTopic != null) {
      message.replyTo(Names.topicOf(responseTopic));
    }
    Map<String, Object> values = flags(qos, retain);
    String contentType = Asked.text(properties, MqttProperties.CONTENT_TYPE);
    if (contentType != null) {
      values.put(CONTENT_TYPE, contentType);
    }
    addCorrelation(properties, message, values);
    addUserProperties(properties, values);
    return message.properties(MessageProperties.encode(values)).build();
  }

  static boolean isPlain(byte @Nullable [] properties) {
    for (int i = 0; i < PLAIN.size(); i++) {
      if (Arrays.equals(properties, PLAIN.get(i))) {
        return true;
      }
    }
    return properties == null;
  }

  /** Whether a property of this name is not an MQTT user property. */
  static boolean isReserved(String name) {
    return name.startsWith(OWN_PREFIX) || name.equals(CONTENT_TYPE);
  }

  private static byte[] textOf(ByteBuf payload) throws Violation {
    byte[] content = Texts.toContent(payload);
    if (content == null) {
      throw new Violation(Reason.PAYLOAD_FORMAT_INVALID, "a payload is not the UTF-8 it claims");
    }
    return content;
  }

  private static Map<String, Object> flags(int qos, boolean retain) {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put(QOS, qos);
    if (retain) {
      values.put(Retention.RETAIN, true);
    }
    return values;
  }

  private static void addCorrelation(
      MqttProperties properties, Message.Builder message, Map<String, Object> values) {
    if (properties.getProperty(MqttProperties.CORRELATION_DATA)
        instanceof MqttProperties.BinaryProperty data) {
      String text = new String(data.value(), UTF_8);
      if (text.length() <= LONGEST_HEADER && Arrays.equals(Fields.utf8(text), data.value())) {
        message.correlationId(text);
      } else {
        values.put(CORRELATION_DATA, data.value());
      }
    }
  }

  private static void addUserProperties(MqttProperties properties, Map<String, Object> values) {
    List<String> pairs = new ArrayList<>();
    boolean allFit = true;
    for (var property : properties.getProperties(MqttProperties.USER_PROPERTY)) {
      MqttProperties.StringPair pair = ((MqttProperties.UserProperty) property).value();
      pairs.add(pair.key);
      pairs.add(pair.value);
      allFit &=
          !pair.key.isEmpty()
              && pair.key.length() <= LONGEST_HEADER
              && !isReserved(pair.key)
              && values.putIfAbsent(pair.key, pair.value) == null;
    }
    if (!allFit) {
      values.put(USER_PROPERTIES, pairs);
    }
  }
}

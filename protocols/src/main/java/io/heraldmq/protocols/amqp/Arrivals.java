package io.heraldmq.protocols.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.schedule.Schedule;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.ProducerDetails;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.jspecify.annotations.Nullable;

/** Makes the broker's message of an AMQP one. */
final class Arrivals {
  // OpenWire has 65,535 bytes for such a text, and a character can take three.
  private static final int MOST_HEADER_CHARACTERS = 16_384;
  private static final int HIGHEST_PRIORITY = 9;

  private Arrivals() {}

  static Message read(Sections sent, ProducerDetails producer, long sequence, AmqpOptions options)
      throws Refusal {
    Header header = sent.header;
    Properties properties = sent.properties;
    Destination destination = producer.destination();
    if (destination == null) {
      destination = address(properties.getTo(), sent.annotations.get(Names.DESTINATION_KIND));
    }
    if (destination == null) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION, "Neither the link nor the message has an address");
    }
    long nowMillis = System.currentTimeMillis();
    long expiration =
        properties.getAbsoluteExpiryTime() > 0
            ? properties.getAbsoluteExpiryTime()
            : header.hasTimeToLive() && header.getTimeToLive() > 0
                ? nowMillis + header.getTimeToLive()
                : 0;
    Content content = options.nativeBodies() ? Content.whole(sent) : Content.of(sent);
    String idText = checked(Ids.toText(properties.getMessageId()));
    return Message.builder(new MessageId(producer.id(), sequence, idText), destination)
        .persistent(header.isDurable())
        .priority((byte) Math.min(HIGHEST_PRIORITY, Byte.toUnsignedInt(header.getPriority())))
        .timestamp(properties.getCreationTime() > 0 ? properties.getCreationTime() : nowMillis)
        .expiration(expiration)
        .correlationId(checked(Ids.toText(properties.getCorrelationId())))
        .type(checked(properties.getSubject()))
        .replyTo(address(properties.getReplyTo(), sent.annotations.get(Names.REPLY_TO_KIND)))
        .groupId(checked(properties.getGroupId()))
        .groupSequence((int) properties.getGroupSequence())
        .properties(propertiesOf(sent, content, nowMillis))
        .bodyType(content.type())
        .content(content.bytes())
        .envelope(Envelope.of(sent, content, expiration))
        .build();
  }

  private static byte @Nullable [] propertiesOf(Sections sent, Content content, long nowMillis)
      throws Refusal {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    for (var property : sent.applicationProperties.entrySet()) {
      all.put(name("", property.getKey()), Values.toProperty(property.getValue()));
    }
    for (var annotation : sent.annotations.entrySet()) {
      annotate(all, String.valueOf(annotation.getKey()), annotation.getValue(), nowMillis);
    }
    for (var entry : sent.footer.entrySet()) {
      all.put(name(Names.FOOTER_PREFIX, entry.getKey()), Values.toProperty(entry.getValue()));
    }
    Properties properties = sent.properties;
    putIfSet(all, Names.CONTENT_TYPE, properties.getContentType());
    putIfSet(all, Names.CONTENT_ENCODING, properties.getContentEncoding());
    putIfSet(all, Names.REPLY_TO_GROUP, properties.getReplyToGroupId());
    if (properties.hasUserId()) {
      all.put(Names.USER_ID, new String(Values.bytesOf(properties.getUserId()), UTF_8));
    }
    if (content.whole()) {
      all.put(Names.NATIVE, true);
    }
    return all.isEmpty() ? null : MessageProperties.encode(all);
  }

  private static void annotate(
      Map<String, @Nullable Object> all, String key, @Nullable Object value, long nowMillis)
      throws Refusal {
    switch (key) {
      case "x-opt-jms-dest", "x-opt-jms-reply-to", "x-opt-jms-msg-type" -> {}
      case "x-opt-delivery-time" -> {
        if (value instanceof Number time && time.longValue() > nowMillis) {
          all.put(Schedule.DELAY, time.longValue() - nowMillis);
        }
      }
      case "x-opt-delivery-delay" -> all.put(Schedule.DELAY, Values.toProperty(value));
      case "x-opt-delivery-period" -> all.put(Schedule.PERIOD, Values.toProperty(value));
      case "x-opt-delivery-repeat" -> all.put(Schedule.REPEAT, Values.toProperty(value));
      case "x-opt-delivery-cron" -> all.put(Schedule.CRON, Values.toProperty(value));
      default -> all.put(name(Names.ANNOTATION_PREFIX, key), Values.toProperty(value));
    }
  }

  private static void putIfSet(
      Map<String, @Nullable Object> all, String name, @Nullable String value) {
    if (value != null) {
      all.put(name, value);
    }
  }

  private static String name(String prefix, @Nullable Object key) throws Refusal {
    return requireNonNull(checked(prefix + key));
  }

  private static @Nullable Destination address(@Nullable String address, @Nullable Object kind)
      throws Refusal {
    return Addresses.ofMessage(checked(address), kind);
  }

  private static @Nullable String checked(@Nullable String text) throws Refusal {
    if (text != null && text.length() > MOST_HEADER_CHARACTERS) {
      throw new Refusal(
          Refusal.Kind.INVALID_MESSAGE,
          "An ID, address, subject or property name may have %d characters"
              .formatted(MOST_HEADER_CHARACTERS));
    }
    return text;
  }
}

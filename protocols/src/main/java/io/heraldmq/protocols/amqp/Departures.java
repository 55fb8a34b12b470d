package io.heraldmq.protocols.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.engine.Delivery;
import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.StreamBody;
import io.heraldmq.message.TextBody;
import io.heraldmq.protocols.Gateway;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.codec.EncodeException;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.DeliveryAnnotations;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Section;
import org.jspecify.annotations.Nullable;

/** Encodes a delivery: as its sender did if that spoke AMQP, and else by the JMS mapping. */
final class Departures {
  private static final String DEAD_LETTER_CAUSE = "dlqDeliveryFailureCause";
  private static final long LONGEST_LIFE_MILLIS = 0xFFFF_FFFFL;
  // Decoded, a map or stream can take many times the room of its bytes.
  private static final int VALUES_GROWTH = 8;

  private Departures() {}

  /** Fails for a body that its sender left malformed, or that is too large to convert. */
  static ProtonBuffer write(Codec codec, Delivery delivery) throws IOException {
    Message message = delivery.message();
    ProtonBuffer out = ProtonBufferAllocator.defaultAllocator().allocate(delivery.bytes());
    try {
      codec.write(headerOf(message, delivery), out);
      byte[] envelope = message.envelope();
      if (envelope == null) {
        convert(codec, message, out);
      } else {
        noteDeadLetter(codec, message, out);
        Envelope.restore(codec, message, envelope, out);
      }
    } catch (MalformedPropertiesException | EncodeException | Offence e) {
      throw new IOException(e.getMessage(), e);
    }
    return out;
  }

  private static Header headerOf(Message message, Delivery delivery) {
    var header = new Header().setDurable(message.persistent());
    if (message.priority() != Message.DEFAULT_PRIORITY) {
      header.setPriority((byte) Math.max(0, message.priority()));
    }
    long lifeMillis = message.expiration() - delivery.timeMillis();
    if (message.expiration() > 0 && lifeMillis < LONGEST_LIFE_MILLIS) {
      header.setTimeToLive(Math.max(1, lifeMillis));
    }
    if (delivery.redeliveryCount() > 0) {
      header.setDeliveryCount(delivery.redeliveryCount());
    }
    return header;
  }

  /** The broker's own properties stay out of the bare message, which is the sender's. */
  private static void noteDeadLetter(Codec codec, Message message, ProtonBuffer out) {
    Destination origin = message.originalDestination();
    if (origin != null
        && MessageProperties.get(message.properties(), DEAD_LETTER_CAUSE) instanceof String cause) {
      Map<Symbol, Object> notes =
          Map.of(
              Symbol.valueOf("x-opt-dead-letter-cause"),
              cause,
              Symbol.valueOf("x-opt-original-destination"),
              origin.toString());
      codec.write(new DeliveryAnnotations(notes), out);
    }
  }

  private static void convert(Codec codec, Message message, ProtonBuffer out) throws IOException {
    Map<Symbol, @Nullable Object> annotations = new LinkedHashMap<>();
    Map<String, @Nullable Object> application = new LinkedHashMap<>();
    Map<Symbol, @Nullable Object> footer = new LinkedHashMap<>();
    Properties properties = propertiesOf(message);
    for (var property : MessageProperties.decode(message.properties()).entrySet()) {
      String name = property.getKey();
      Object value = Values.toAmqp(property.getValue());
      if (name.startsWith(Names.ANNOTATION_PREFIX)) {
        annotations.put(Symbol.valueOf(name.substring(Names.ANNOTATION_PREFIX.length())), value);
      } else if (name.startsWith(Names.FOOTER_PREFIX)) {
        footer.put(Symbol.valueOf(name.substring(Names.FOOTER_PREFIX.length())), value);
      } else if (!(value instanceof String text && setField(properties, name, text))) {
        // An application property cannot be a list or a map.
        application.put(
            name, value instanceof List || value instanceof Map ? value.toString() : value);
      }
    }
    annotations.put(Names.DESTINATION_KIND, Addresses.kindOf(message.destination()));
    if (message.replyTo() != null) {
      annotations.put(Names.REPLY_TO_KIND, Addresses.kindOf(message.replyTo()));
    }
    Section<?> body = bodyOf(message);
    if (body instanceof AmqpValue<?> value && value.getValue() == null) {
      int kind = Math.max(0, Names.BODY_KINDS.indexOf(message.bodyType()));
      annotations.put(Names.BODY_KIND, (byte) kind);
    }
    if (message.bodyType() == BodyType.OBJECT) {
      properties.setContentType(Names.SERIALIZED_OBJECT);
    }
    codec.write(new MessageAnnotations(annotations), out);
    codec.write(properties, out);
    if (!application.isEmpty()) {
      codec.write(new ApplicationProperties(application), out);
    }
    codec.write(body, out);
    if (!footer.isEmpty()) {
      codec.write(new Footer(footer), out);
    }
  }

  private static Properties propertiesOf(Message message) {
    var properties =
        new Properties()
            .setMessageId(Ids.fromText(message.id().toString()))
            .setTo(message.destination().toString())
            .setSubject(message.type())
            .setReplyTo(Objects.toString(message.replyTo(), null))
            .setGroupId(message.groupId());
    if (message.correlationId() != null) {
      properties.setCorrelationId(Ids.fromText(message.correlationId()));
    }
    if (message.userId() != null) {
      properties.setUserId(message.userId().getBytes(UTF_8));
    }
    if (message.timestamp() > 0) {
      properties.setCreationTime(message.timestamp());
    }
    if (message.expiration() > 0) {
      properties.setAbsoluteExpiryTime(message.expiration());
    }
    if (message.groupSequence() != 0) {
      properties.setGroupSequence(Integer.toUnsignedLong(message.groupSequence()));
    }
    return properties;
  }

  /** Returns whether a property of this name stands for a field. */
  private static boolean setField(Properties properties, String name, String value) {
    switch (name) {
      case Names.CONTENT_TYPE -> properties.setContentType(value);
      case Names.CONTENT_ENCODING -> properties.setContentEncoding(value);
      case Names.REPLY_TO_GROUP -> properties.setReplyToGroupId(value);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static Section<?> bodyOf(Message message) throws IOException {
    int mostBytes = Gateway.mostFrameBytes(Long.MAX_VALUE);
    byte[] content = Bodies.plain(message, mostBytes);
    BodyType type = message.bodyType();
    if ((type == BodyType.MAP || type == BodyType.STREAM)
        && content.length > mostBytes / VALUES_GROWTH) {
      throw new IOException("its map or stream has over " + mostBytes / VALUES_GROWTH + " bytes");
    }
    boolean empty = content.length == 0;
    return switch (type) {
      case NONE -> new AmqpValue<>(null);
      case BYTES -> new Data(content);
      case OBJECT -> empty ? new AmqpValue<>(null) : new Data(content);
      case TEXT -> new AmqpValue<>(empty ? null : TextBody.decode(content));
      case MAP -> new AmqpValue<>(Values.toAmqp(MessageProperties.decode(empty ? null : content)));
      case STREAM -> new AmqpValue<>(Values.toAmqp(StreamBody.decode(content)));
      case BLOB -> new AmqpValue<>(message.blob() == null ? null : message.blob().url());
    };
  }
}

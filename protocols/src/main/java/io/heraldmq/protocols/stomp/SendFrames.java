package io.heraldmq.protocols.stomp;

import io.heraldmq.engine.Refusal;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.protocols.text.Texts;
import io.heraldmq.protocols.text.Transformation;
import io.netty.buffer.ByteBufUtil;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Makes a message of a SEND frame. */
final class SendFrames {
  private static final int HIGHEST_PRIORITY = 9;

  /** What is a field of the message, belongs to the frame alone, or only the broker may say. */
  private static final Set<String> NOT_PROPERTIES =
      Set.of(
          "destination",
          "persistent",
          "priority",
          "expires",
          "timestamp",
          "correlation-id",
          "type",
          "JMSXGroupID",
          "JMSXGroupSeq",
          "receipt",
          "transaction",
          "content-length",
          "amq-msg-type",
          "message-id",
          "subscription",
          "redelivered",
          "JMSXUserID");

  private SendFrames() {}

  static Message toMessage(Frame frame, MessageId id, DestinationNames names) throws Refusal {
    Message.Builder message =
        Message.builder(id, names.read(frame.required("destination")))
            .persistent(frame.flag("persistent"))
            .priority(
                (byte) frame.numberUpTo(HIGHEST_PRIORITY, "priority", Message.DEFAULT_PRIORITY))
            .expiration(frame.number("expires", 0))
            .timestamp(frame.number("timestamp", System.currentTimeMillis()))
            .correlationId(frame.header("correlation-id"))
            .type(frame.header("type"))
            .groupId(frame.header("JMSXGroupID"))
            .groupSequence(groupSequence(frame));
    Map<String, String> properties = new LinkedHashMap<>();
    frame
        .headers()
        .forEach(
            (name, value) -> {
              if (!NOT_PROPERTIES.contains(name)) {
                properties.put(name, value);
              }
            });
    String replyTo = properties.get("reply-to");
    if (replyTo != null && DestinationNames.hasPrefix(replyTo)) {
      message.replyTo(names.read(replyTo));
      properties.remove("reply-to");
    }
    setBody(frame, message, properties);
    return message
        .properties(properties.isEmpty() ? null : MessageProperties.encode(properties))
        .build();
  }

  /** It is negative in a message that closes its group. */
  private static int groupSequence(Frame frame) throws Refusal {
    long sequence = frame.number("JMSXGroupSeq", 0);
    return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, sequence));
  }

  private static void setBody(Frame frame, Message.Builder message, Map<String, String> properties)
      throws Refusal {
    String transformation = frame.header(Transformation.HEADER);
    if (transformation != null) {
      try {
        byte[] map = Transformation.readMap(transformation, frame.body());
        if (map != null) {
          message.bodyType(BodyType.MAP).content(map);
          return;
        }
      } catch (IllegalArgumentException e) {
        properties.put(
            Transformation.ERROR_HEADER, "The body was not transformed: " + e.getMessage());
      }
    }
    byte[] text = isText(frame) ? Texts.toContent(frame.body()) : null;
    if (text != null) {
      message.bodyType(BodyType.TEXT).content(text);
    } else {
      message.bodyType(BodyType.BYTES).content(ByteBufUtil.getBytes(frame.body()));
    }
  }

  private static boolean isText(Frame frame) throws Refusal {
    String type = frame.header("amq-msg-type");
    if (type == null) {
      return frame.header("content-length") == null;
    }
    return switch (type.trim().toLowerCase(Locale.ROOT)) {
      case "text" -> true;
      case "bytes" -> false;
      default -> throw Frame.mistake("The header amq-msg-type must be text or bytes");
    };
  }
}

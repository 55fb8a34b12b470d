package io.heraldmq.protocols.stomp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Delivery;
import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.text.Texts;
import io.heraldmq.protocols.text.Transformation;
import java.io.IOException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Makes a MESSAGE frame of a delivery. */
final class MessageFrames {
  private static final int MOST_UNPACKED_BYTES = Gateway.mostFrameBytes(Long.MAX_VALUE);

  private MessageFrames() {}

  static OutgoingFrame complete(
      OutgoingFrame frame, Delivery delivery, Subscription subscription, DestinationNames names) {
    Message message = delivery.message();
    Destination replyTo = message.replyTo();
    Destination original = message.originalDestination();
    frame
        .header("destination", names.write(message.destination()))
        .header("timestamp", message.timestamp())
        .header("expires", message.expiration())
        .header("priority", message.priority())
        .header("persistent", message.persistent() ? "true" : null)
        .header("redelivered", delivery.redeliveryCount() > 0 ? "true" : null)
        .header("correlation-id", message.correlationId())
        .header("type", message.type())
        .header("reply-to", replyTo == null ? null : names.write(replyTo))
        .header("original-destination", original == null ? null : names.write(original))
        .header("JMSXUserID", message.userId());
    if (message.groupId() != null) {
      frame
          .header("JMSXGroupID", message.groupId())
          .header("JMSXGroupSeq", message.groupSequence())
          .header("JMSXGroupFirstForConsumer", delivery.isFirstOfGroup() ? "true" : null);
    }
    try {
      setBody(frame, message, subscription.transformation);
    } catch (IOException e) {
      frame.header(Transformation.ERROR_HEADER, "The body is as it was stored: " + e.getMessage());
      frame.sizedBody(requireNonNullElse(message.content(), new byte[0]));
    }
    addProperties(frame, message.properties(), subscription.consumer.browser());
    return frame;
  }

  private static void setBody(OutgoingFrame frame, Message message, @Nullable String wish)
      throws IOException {
    if (message.subject() != null || message.bodyType() == BodyType.MAP) {
      Object sentAs = MessageProperties.get(message.properties(), Transformation.HEADER);
      Transformation transformed =
          requireNonNull(Transformation.of(message, wish != null ? wish : String.valueOf(sentAs)));
      frame.header(Transformation.HEADER, transformed.name()).text(transformed.document());
      return;
    }
    byte[] content = Bodies.plain(message, MOST_UNPACKED_BYTES);
    switch (message.bodyType()) {
      case TEXT -> {
        if (Texts.isPlain(content)) {
          frame.body(content, Math.min(Texts.START, content.length));
        } else {
          frame.text(Texts.toUtf8(content));
        }
      }
      case OBJECT ->
          frame.header("content-type", "application/x-java-serialized-object").sizedBody(content);
      case BYTES, STREAM -> frame.sizedBody(content);
      case BLOB -> frame.header("blob-url", message.blob() == null ? null : message.blob().url());
      case NONE, MAP -> {}
    }
  }

  private static void addProperties(
      OutgoingFrame frame, byte @Nullable [] encoded, boolean browsing) {
    if (encoded == null) {
      return;
    }
    if (encoded.length > Transformation.MOST_BYTES) {
      frame.header(
          Transformation.ERROR_HEADER,
          "The properties were left out: they have over %d bytes"
              .formatted(Transformation.MOST_BYTES));
      return;
    }
    MessageProperties.decode(encoded)
        .forEach(
            (name, value) -> {
              if (value != null && !isReserved(name) && !(browsing && name.equals("browser"))) {
                frame.property(name, textOf(value));
              }
            });
  }

  /** A property of such a name would mislead the client even where the broker writes no header. */
  private static boolean isReserved(String name) {
    return switch (name) {
      case "", "content-length", "subscription", "ack", "persistent", "redelivered" -> true;
      default -> false;
    };
  }

  private static String textOf(Object value) {
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : value.toString();
  }
}

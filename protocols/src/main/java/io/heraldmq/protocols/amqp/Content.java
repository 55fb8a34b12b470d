package io.heraldmq.protocols.amqp;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.StreamBody;
import io.heraldmq.protocols.text.Texts;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.qpid.protonj2.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/**
 * A message's body as other protocols see it, and which of the encoded bytes it makes needless.
 *
 * @param from the start of the encoded bytes that the content can give back
 * @param skip how many bytes at the content's start are not among those; or {@link #RECODED}
 * @param whole whether the content is the whole encoded message
 */
record Content(BodyType type, byte @Nullable [] bytes, int from, int to, int skip, boolean whole) {
  /** The text has characters that the two protocols encode differently. */
  static final int RECODED = -1;

  private static final Pattern TEXT_TYPE =
      Pattern.compile(
          "(text/[^;]+|application/([^;]+\\+)?(json|xml))\\s*(;\\s*charset=\"?(utf-8|us-ascii)\"?)?",
          Pattern.CASE_INSENSITIVE);
  private static final int LONGEST_TEXT_TYPE = 200;

  static Content whole(Sections message) {
    int lastingAt = message.lastingAt;
    return new Content(
        BodyType.BYTES, message.bytes, lastingAt, message.bytes.length, lastingAt, true);
  }

  /** A body that has no counterpart gives the {@link #whole} message. */
  static Content of(Sections message) {
    if (message.bodyCount > 1) {
      return whole(message);
    }
    byte code = message.bodyCount == 0 ? EncodingCodes.NULL : message.bytes[message.bodyAt];
    int from = message.bodyAt + 1 + ValueScan.sizeBytes(code);
    Content content =
        switch (code) {
          case EncodingCodes.NULL -> beside(message, kindOf(message), null);
          case EncodingCodes.STR8, EncodingCodes.STR32 -> text(message, from);
          case EncodingCodes.VBIN8, EncodingCodes.VBIN32 -> binary(message, from);
          default -> structured(message);
        };
    return content != null ? content : whole(message);
  }

  private static Content binary(Sections message, int from) {
    String contentType = message.properties.getContentType();
    boolean readable =
        message.bodyIsData
            && kindOf(message) != BodyType.BYTES
            && !message.properties.hasContentEncoding()
            && contentType != null
            && contentType.length() <= LONGEST_TEXT_TYPE
            && TEXT_TYPE.matcher(contentType).matches();
    Content text = readable ? text(message, from) : null;
    if (text != null) {
      return text;
    }
    return new Content(
        Names.SERIALIZED_OBJECT.equals(contentType) ? BodyType.OBJECT : BodyType.BYTES,
        Arrays.copyOfRange(message.bytes, from, message.bodyEnd),
        from,
        message.bodyEnd,
        0,
        false);
  }

  /** Null if it is not UTF-8. */
  private static @Nullable Content text(Sections message, int from) {
    int length = message.bodyEnd - from;
    byte[] body = Texts.toContent(Unpooled.wrappedBuffer(message.bytes, from, length));
    if (body == null) {
      return null;
    }
    int skip = body.length == Texts.START + length ? Texts.START : RECODED;
    return new Content(BodyType.TEXT, body, from, message.bodyEnd, skip, false);
  }

  private static @Nullable Content structured(Sections message) {
    try {
      Object value = message.decodeBody();
      if (value instanceof Map<?, ?> map) {
        return beside(message, BodyType.MAP, MessageProperties.encode(Values.exactly(map)));
      } else if (value instanceof List<?> list
          && list.stream().noneMatch(item -> item instanceof List || item instanceof Map)) {
        byte[] stream = StreamBody.encode(list.stream().map(Values::exactly).toList());
        return beside(message, BodyType.STREAM, stream);
      }
      return null;
    } catch (RuntimeException noCounterpart) {
      return null;
    }
  }

  /** For content from which the sender's encoding cannot be told. */
  private static Content beside(Sections message, BodyType type, byte @Nullable [] bytes) {
    int end = message.bytes.length;
    return new Content(type, bytes, end, end, bytes == null ? 0 : bytes.length, false);
  }

  private static BodyType kindOf(Sections message) {
    return message.annotations.get(Names.BODY_KIND) instanceof Byte kind
            && kind >= 0
            && kind < Names.BODY_KINDS.size()
        ? Names.BODY_KINDS.get(kind)
        : BodyType.NONE;
  }
}

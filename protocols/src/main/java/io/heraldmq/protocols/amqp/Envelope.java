package io.heraldmq.protocols.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.protocols.text.Texts;
import java.nio.ByteBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Properties;

/**
 * Keeps a message as its AMQP sender encoded it, in {@link Message#envelope}. The bytes that the
 * content can give back are cut out, so that a text or binary body is stored once.
 */
final class Envelope {
  // The layout: these four fields, and then the sections from the message annotations on.
  private static final int CUT_AT = 0;
  private static final int SKIP_AT = 4;
  private static final int EXPIRATION_AT = 8;
  private static final int HAS_USER_AT = 16;
  private static final int SECTIONS_AT = 17;

  private Envelope() {}

  static byte[] of(Sections message, Content content, long expiration) {
    int before = content.from() - message.lastingAt;
    int after = message.bytes.length - content.to();
    return ByteBuffer.allocate(SECTIONS_AT + before + after)
        .putInt(before)
        .putInt(content.skip())
        .putLong(expiration)
        .put((byte) (message.properties.hasUserId() ? 1 : 0))
        .put(message.bytes, message.lastingAt, before)
        .put(message.bytes, content.to(), after)
        .array();
  }

  /** Writes the sections as they were sent, unless the broker has set an expiry time or a user. */
  static void restore(Codec codec, Message message, byte[] envelope, ProtonBuffer out) {
    ByteBuffer fields = ByteBuffer.wrap(envelope);
    boolean newExpiry = fields.getLong(EXPIRATION_AT) != message.expiration();
    boolean newUser =
        message.userId() != null
            || (envelope[HAS_USER_AT] != 0
                && MessageProperties.get(message.properties(), Names.USER_ID) == null);
    int start = out.getWriteOffset();
    int cutAt = SECTIONS_AT + fields.getInt(CUT_AT);
    out.writeBytes(envelope, SECTIONS_AT, cutAt - SECTIONS_AT);
    byte[] content = message.content();
    int skip = fields.getInt(SKIP_AT);
    if (content != null && skip == Content.RECODED) {
      out.writeBytes(Texts.toUtf8(content));
    } else if (content != null) {
      out.writeBytes(content, skip, content.length - skip);
    }
    out.writeBytes(envelope, cutAt, envelope.length - cutAt);
    if (newExpiry || newUser) {
      byte[] sent = new byte[out.getWriteOffset() - start];
      out.copyInto(start, sent, 0, sent.length);
      revise(
          codec, new Sections(codec, sent), message, newExpiry, newUser, out.setWriteOffset(start));
    }
  }

  /** A client would discard a dead letter for its old expiry time, or trust a forged user. */
  private static void revise(
      Codec codec,
      Sections sent,
      Message message,
      boolean newExpiry,
      boolean newUser,
      ProtonBuffer out) {
    Properties properties = sent.properties;
    if (newExpiry && message.expiration() > 0) {
      properties.setAbsoluteExpiryTime(message.expiration());
    } else if (newExpiry) {
      properties.clearAbsoluteExpiryTime();
    }
    if (newUser) {
      String user = message.userId();
      properties.setUserId(user == null ? null : new Binary(user.getBytes(UTF_8)));
    }
    out.writeBytes(sent.bytes, 0, sent.propertiesAt);
    codec.write(properties, out);
    out.writeBytes(sent.bytes, sent.propertiesEnd, sent.bytes.length - sent.propertiesEnd);
  }
}

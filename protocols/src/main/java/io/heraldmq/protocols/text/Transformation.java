package io.heraldmq.protocols.text;

import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.Subject;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes maps and advisories as JSON or XML, and reads maps back.
 *
 * @param name the value of the {@code transformation} header
 */
public record Transformation(String name, String document) {
  public static final String HEADER = "transformation";
  public static final String ERROR_HEADER = "transformation-error";

  /** Decoded, a map takes many times its size, and the engine's thread does the work. */
  public static final int MOST_BYTES = 1 << 20;

  /**
   * Null unless the message is an advisory or a map.
   *
   * @param wish it is JSON unless this ends in {@code xml}
   */
  public static @Nullable Transformation of(Message message, @Nullable String wish)
      throws IOException {
    Subject subject = message.subject();
    if (subject != null) {
      return of("jms-advisory", AdvisoryForm.write(subject), wish);
    } else if (message.bodyType() != BodyType.MAP) {
      return null;
    }
    byte[] content = Bodies.plain(message, MOST_BYTES);
    if (content.length > MOST_BYTES) {
      throw new IOException("the map has over %d bytes".formatted(MOST_BYTES));
    }
    try {
      Node map = MapForm.write(MessageProperties.decode(content.length == 0 ? null : content));
      return of("jms-map", map, wish);
    } catch (MalformedPropertiesException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static Transformation of(String prefix, Node root, @Nullable String wish) {
    return wish != null && wish.endsWith("xml")
        ? new Transformation(prefix + "-xml", Xml.write(root))
        : new Transformation(prefix + "-json", Json.write(root));
  }

  /**
   * The content of a map message, or null if the transformation is none of ActiveMQ's.
   *
   * @throws IllegalArgumentException if the body has to stay as it is
   */
  public static byte @Nullable [] readMap(String name, ByteBuf body) {
    if (name.startsWith("jms-object-")) {
      throw new IllegalArgumentException("the broker builds no Java objects");
    } else if (!name.equals("jms-map-json") && !name.equals("jms-map-xml")) {
      return null;
    } else if (body.readableBytes() > MOST_BYTES) {
      throw new IllegalArgumentException("it has over %d bytes".formatted(MOST_BYTES));
    }
    byte[] document = ByteBufUtil.getBytes(body);
    Node root = name.endsWith("xml") ? Xml.read(document) : Json.read(document);
    return MessageProperties.encode(MapForm.read(root));
  }
}

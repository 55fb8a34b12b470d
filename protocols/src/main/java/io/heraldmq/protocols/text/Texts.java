package io.heraldmq.protocols.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.message.TextBody;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Converts between UTF-8 and the content of a text message, which spells NUL in two bytes and a
 * character beyond U+FFFF as two surrogates. Going by way of a string would take several times a
 * large body's size.
 */
public final class Texts {
  /** A text's content starts with its length. */
  public static final int START = Integer.BYTES;

  private Texts() {}

  /** Null if the body is not UTF-8. */
  public static byte @Nullable [] toContent(ByteBuf body) {
    int length = body.readableBytes();
    byte[] content = new byte[START + length];
    ByteBuffer.wrap(content).putInt(length);
    body.getBytes(body.readerIndex(), content, START, length);
    if (isPlain(content)) {
      return content;
    }
    return ByteBufUtil.isText(body, UTF_8) ? widen(content) : null;
  }

  /** Whether the content is ASCII without a NUL, and so from {@link #START} on its own UTF-8. */
  public static boolean isPlain(byte[] content) {
    int signs = 0;
    for (int at = START; at < content.length; at++) {
      signs |= content[at] - 1;
    }
    return signs >= 0;
  }

  /** A surrogate without its partner becomes U+FFFD. */
  public static byte[] toUtf8(byte[] content) {
    ByteBuffer out = ByteBuffer.allocate(content.length);
    for (int at = START; at < content.length; ) {
      char high = surrogateAt(content, at);
      if (high != 0) {
        char low = surrogateAt(content, at + 3);
        boolean paired = Character.isSurrogatePair(high, low);
        out.put((paired ? new String(new char[] {high, low}) : "\uFFFD").getBytes(UTF_8));
        at += paired ? 6 : 3;
      } else if (content[at] == (byte) 0xC0) {
        out.put((byte) 0);
        at += 2;
      } else {
        out.put(content[at++]);
      }
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  private static byte[] widen(byte[] utf8) {
    int growth = 0;
    for (int at = START; at < utf8.length; at++) {
      growth += utf8[at] == 0 ? 1 : startsFourBytes(utf8[at]) ? 2 : 0;
    }
    if (growth == 0) {
      return utf8;
    }
    ByteBuffer out = ByteBuffer.allocate(utf8.length + growth).putInt(utf8.length + growth - START);
    for (int at = START; at < utf8.length; ) {
      int width = startsFourBytes(utf8[at]) ? 4 : 1;
      if (width == 4 || utf8[at] == 0) {
        byte[] spelt = TextBody.encode(new String(utf8, at, width, UTF_8));
        out.put(spelt, START, spelt.length - START);
      } else {
        out.put(utf8[at]);
      }
      at += width;
    }
    return out.array();
  }

  private static boolean startsFourBytes(byte first) {
    return (first & 0xF8) == 0xF0;
  }

  /** Zero if there is none. */
  private static char surrogateAt(byte[] content, int at) {
    if (at + 2 >= content.length || content[at] != (byte) 0xED || (content[at + 1] & 0x20) == 0) {
      return 0;
    }
    return (char) (0xD000 | ((content[at + 1] & 0x3F) << 6) | (content[at + 2] & 0x3F));
  }
}

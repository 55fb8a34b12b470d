package io.heraldmq.store.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * A string's bytes: UTF-8, unless it holds half a surrogate pair, which OpenWire carries and UTF-8
 * cannot. It is then a mark and its 16-bit characters.
 */
public final class StoredText {
  /** No UTF-8 has this byte. */
  private static final byte MARK = (byte) 0xFF;

  private StoredText() {}

  public static byte[] encode(String text) {
    if (fitsUtf8(text)) {
      return text.getBytes(UTF_8);
    }
    ByteBuffer bytes = ByteBuffer.allocate(1 + text.length() * Character.BYTES).put(MARK);
    bytes.asCharBuffer().put(text);
    return bytes.array();
  }

  static String decode(byte[] bytes, int from, int length) {
    return length > 0 && bytes[from] == MARK
        ? ByteBuffer.wrap(bytes, from + 1, length - 1).asCharBuffer().toString()
        : new String(bytes, from, length, UTF_8);
  }

  /** An encoder is too dear to make for each text of each message. */
  private static boolean fitsUtf8(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return UTF_8.newEncoder().canEncode(text);
      }
    }
    return true;
  }
}

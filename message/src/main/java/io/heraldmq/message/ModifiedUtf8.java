package io.heraldmq.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;

/** Java's modified UTF-8. The JDK's own codec stops at 64 KiB and cannot work in place. */
final class ModifiedUtf8 {
  private ModifiedUtf8() {}

  static void validate(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end) {
      at += width(bytes, at, end);
    }
  }

  static String decode(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && bytes[at] >= 0) {
      at++;
    }
    if (at == end) {
      return new String(bytes, start, end - start, ISO_8859_1);
    }
    var text = new StringBuilder(end - start);
    for (at = start; at < end; ) {
      int width = width(bytes, at, end);
      text.append(charAt(bytes, at, width));
      at += width;
    }
    return text.toString();
  }

  static boolean spells(byte[] bytes, int start, int end, String text) {
    int at = start;
    for (int i = 0; i < text.length(); i++) {
      if (at == end) {
        return false;
      }
      int width = width(bytes, at, end);
      if (charAt(bytes, at, width) != text.charAt(i)) {
        return false;
      }
      at += width;
    }
    return at == end;
  }

  static int lengthBytes(String text) {
    int length = 0;
    for (int i = 0; i < text.length(); i++) {
      length += width(text.charAt(i));
    }
    return length;
  }

  static void encode(String text, ByteBuffer out) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (width(c)) {
        case 1 -> out.put((byte) c);
        case 2 -> out.put((byte) (0xC0 | (c >> 6))).put(continuation(c));
        default ->
            out.put((byte) (0xE0 | (c >> 12))).put(continuation(c >> 6)).put(continuation(c));
      }
    }
  }

  private static byte continuation(int bits) {
    return (byte) (0x80 | (bits & 0x3F));
  }

  private static int width(char c) {
    return c > 0x7FF ? 3 : c > 0x7F || c == 0 ? 2 : 1;
  }

  private static int width(byte[] bytes, int at, int end) {
    int first = bytes[at];
    if (first >= 0) {
      return 1;
    }
    if ((first & 0xE0) == 0xC0 && continues(bytes, at + 1, end)) {
      return 2;
    }
    if ((first & 0xF0) == 0xE0 && continues(bytes, at + 1, end) && continues(bytes, at + 2, end)) {
      return 3;
    }
    throw new MalformedPropertiesException("the text is not modified UTF-8", at);
  }

  private static boolean continues(byte[] bytes, int at, int end) {
    return at < end && (bytes[at] & 0xC0) == 0x80;
  }

  private static char charAt(byte[] bytes, int at, int width) {
    int bits = width == 1 ? bytes[at] : bytes[at] & (0x7F >> width);
    for (int i = 1; i < width; i++) {
      bits = (bits << 6) | (bytes[at + i] & 0x3F);
    }
    return (char) bits;
  }
}

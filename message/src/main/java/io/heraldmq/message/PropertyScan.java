package io.heraldmq.message;

/**
 * Finds where the parts of encoded properties end, checking every length and allocating nothing.
 */
final class PropertyScan {
  private PropertyScan() {}

  /** The number of entries in the map at this offset. A null map has none. */
  static int entryCount(byte[] bytes, int at) {
    return intAt(bytes, at) == -1 ? 0 : lengthAt(bytes, at);
  }

  /** The end of a name, or of a string with a two-byte length. */
  static int endOfText(byte[] bytes, int at, boolean checkText) {
    int start = advance(bytes, at, Short.BYTES);
    return endOfChars(bytes, start, ((bytes[at] & 0xFF) << 8) | (bytes[at + 1] & 0xFF), checkText);
  }

  /** The end of a tagged value that lies inside {@code depth} maps and lists. */
  static int endOfValue(byte[] bytes, int tagAt, int depth, boolean checkText) {
    int at = advance(bytes, tagAt, 1);
    return switch (bytes[tagAt]) {
      case PropertyTag.NULL -> at;
      case PropertyTag.BOOLEAN, PropertyTag.BYTE -> advance(bytes, at, 1);
      case PropertyTag.CHAR, PropertyTag.SHORT -> advance(bytes, at, Short.BYTES);
      case PropertyTag.INT, PropertyTag.FLOAT -> advance(bytes, at, Integer.BYTES);
      case PropertyTag.LONG, PropertyTag.DOUBLE -> advance(bytes, at, Long.BYTES);
      case PropertyTag.STRING -> endOfText(bytes, at, checkText);
      case PropertyTag.LONG_STRING ->
          endOfChars(bytes, at + Integer.BYTES, lengthAt(bytes, at), checkText);
      case PropertyTag.BYTES -> advance(bytes, at + Integer.BYTES, lengthAt(bytes, at));
      case PropertyTag.MAP -> endOfMap(bytes, at, deeper(depth, tagAt), checkText);
      case PropertyTag.LIST -> endOfList(bytes, at, deeper(depth, tagAt), checkText);
      default -> throw new MalformedPropertiesException("unknown type " + bytes[tagAt], tagAt);
    };
  }

  static int endOfMap(byte[] bytes, int start, int depth, boolean checkText) {
    int at = start + Integer.BYTES;
    for (int left = entryCount(bytes, start); left > 0; left--) {
      at = endOfValue(bytes, endOfText(bytes, at, checkText), depth, checkText);
    }
    return at;
  }

  private static int endOfList(byte[] bytes, int start, int depth, boolean checkText) {
    int at = start + Integer.BYTES;
    for (int left = lengthAt(bytes, start); left > 0; left--) {
      at = endOfValue(bytes, at, depth, checkText);
    }
    return at;
  }

  private static int endOfChars(byte[] bytes, int start, int length, boolean checkText) {
    int end = advance(bytes, start, length);
    if (checkText) {
      ModifiedUtf8.validate(bytes, start, end);
    }
    return end;
  }

  private static int deeper(int depth, int at) {
    if (depth == MessageProperties.MAX_DEPTH) {
      throw new MalformedPropertiesException(
          "maps and lists nest more than " + depth + " deep", at);
    }
    return depth + 1;
  }

  private static int lengthAt(byte[] bytes, int at) {
    int length = intAt(bytes, at);
    if (length < 0) {
      throw new MalformedPropertiesException("negative length " + length, at);
    }
    return length;
  }

  private static int intAt(byte[] bytes, int at) {
    int end = advance(bytes, at, Integer.BYTES);
    int value = 0;
    for (int i = at; i < end; i++) {
      value = (value << 8) | (bytes[i] & 0xFF);
    }
    return value;
  }

  private static int advance(byte[] bytes, int at, int length) {
    if (length > bytes.length - at) {
      throw new MalformedPropertiesException(
          "needs " + length + " more bytes but has " + (bytes.length - at), at);
    }
    return at + length;
  }
}

package io.heraldmq.protocols.amqp;

import org.apache.qpid.protonj2.codec.EncodingCodes;

/**
 * Finds where encoded values end, and counts them, allocating nothing. The decoder is given only
 * what has passed here, since a few bytes can otherwise make it build a great many objects.
 */
final class ValueScan {
  static final int MOST_DEPTH = 32;

  /** In a frame's performative, or in all of a message but its body. */
  static final int MOST_HEADER_VALUES = 8_192;

  // The upper half of a format code says how its data is laid out.
  private static final int DESCRIBED = 0x00;
  private static final int NO_DATA = 0x4;
  private static final int ONE_BYTE = 0x5;
  private static final int SIXTEEN_BYTES = 0x9;
  private static final int VARIABLE = 0xA;
  private static final int COMPOUND = 0xC;
  private static final int ARRAY = 0xE;

  private final byte[] bytes;
  private long count;
  private boolean textKeys = true;

  ValueScan(byte[] bytes) {
    this.bytes = bytes;
  }

  int endOfValue(int at) {
    return endOfValue(at, bytes.length, 0);
  }

  /** How many values it has passed, nested ones too. */
  long count() {
    return count;
  }

  /** Whether every map so far has had only strings as keys. */
  boolean hasOnlyTextKeys() {
    return textKeys;
  }

  static boolean isString(byte code) {
    return code == EncodingCodes.STR8 || code == EncodingCodes.STR32;
  }

  /** The width of the size that follows the code of a string, binary, list, map or array. */
  static int sizeBytes(int code) {
    return (code & 0x10) == 0 ? 1 : Integer.BYTES;
  }

  private int endOfValue(int at, int limit, int depth) {
    int dataAt = advance(at, 1, limit);
    if (bytes[at] == DESCRIBED) {
      int inner = deeper(depth);
      return endOfValue(endOfValue(dataAt, limit, inner), limit, inner);
    }
    return endOfData(bytes[at], dataAt, limit, depth);
  }

  private int endOfData(byte code, int at, int limit, int depth) {
    count++;
    int layout = (code & 0xFF) >> 4;
    if (layout < NO_DATA) {
      throw Offence.malformed("a value has the unknown type 0x%02x".formatted(code));
    } else if (layout <= SIXTEEN_BYTES) {
      return layout == NO_DATA ? at : advance(at, 1 << (layout - ONE_BYTE), limit);
    }
    int width = sizeBytes(code);
    int end = advance(at + width, number(at, width, limit), limit);
    if ((layout & ~1) == VARIABLE) {
      return end;
    }
    long elements = number(at + width, width, end);
    int first = at + 2 * width;
    int last =
        switch (layout & ~1) {
          case COMPOUND -> endOfElements(code, elements, first, end, deeper(depth));
          case ARRAY -> elements == 0 ? end : endOfArray(elements, first, end, deeper(depth));
          default -> throw new AssertionError(layout);
        };
    if (last != end) {
      throw Offence.malformed("the size of a list, map or array does not match its content");
    }
    return end;
  }

  private int endOfElements(byte code, long elements, int first, int limit, int depth) {
    boolean map = code == EncodingCodes.MAP8 || code == EncodingCodes.MAP32;
    int at = first;
    for (long i = 0; i < elements; i++) {
      int next = endOfValue(at, limit, depth);
      textKeys &= !map || i % 2 == 1 || isString(bytes[at]);
      at = next;
    }
    return at;
  }

  private int endOfArray(long elements, int start, int limit, int depth) {
    int at = advance(start, 1, limit);
    if (bytes[start] == DESCRIBED) {
      at = advance(endOfValue(at, limit, depth), 1, limit);
    }
    byte code = bytes[at - 1];
    if ((code & 0xFF) >> 4 == NO_DATA) {
      count += elements;
      return at;
    }
    for (long i = 0; i < elements; i++) {
      at = endOfData(code, at, limit, depth);
    }
    return at;
  }

  private long number(int at, int width, int limit) {
    int end = advance(at, width, limit);
    long number = 0;
    for (int i = at; i < end; i++) {
      number = (number << Byte.SIZE) | (bytes[i] & 0xFF);
    }
    return number;
  }

  private static int advance(int at, long length, int limit) {
    if (length > limit - at) {
      throw Offence.malformed("a value is longer than what holds it");
    }
    return (int) (at + length);
  }

  private static int deeper(int depth) {
    if (depth == MOST_DEPTH) {
      throw Offence.overLimit("values nest more than " + MOST_DEPTH + " deep");
    }
    return depth + 1;
  }
}

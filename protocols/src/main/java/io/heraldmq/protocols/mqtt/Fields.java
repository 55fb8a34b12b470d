package io.heraldmq.protocols.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;

/** A run of a packet's fields, such as its properties, as they are put together. */
final class Fields {
  private static final int LONGEST_FIELD_BYTES = 0xFFFF;
  private static final Pattern DISALLOWED =
      Pattern.compile("[\\p{Cc}\\p{IsNoncharacter_Code_Point}]");

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** A client may hang up on these characters, which other protocols' text may hold. */
  static byte[] utf8(String text) {
    return DISALLOWED.matcher(text).replaceAll("\uFFFD").getBytes(UTF_8);
  }

  static int sizeOfVariable(int value) {
    return value < 1 << 7 ? 1 : value < 1 << 14 ? 2 : value < 1 << 21 ? 3 : 4;
  }

  static void writeVariable(int value, IntConsumer bytes) {
    int rest = value;
    for (; rest > 0x7F; rest >>= 7) {
      bytes.accept(rest | 0x80);
    }
    bytes.accept(rest);
  }

  Fields oneByte(int value) {
    out.write(value);
    return this;
  }

  Fields twoBytes(int value) {
    return oneByte(value >> 8).oneByte(value);
  }

  Fields fourBytes(int value) {
    return twoBytes(value >> 16).twoBytes(value);
  }

  Fields variable(int value) {
    writeVariable(value, out::write);
    return this;
  }

  /** A property of strings or binary data. It is left out if MQTT has no room for one of them. */
  Fields property(int id, byte[]... values) {
    if (Arrays.stream(values).allMatch(value -> value.length <= LONGEST_FIELD_BYTES)) {
      oneByte(id);
      for (byte[] value : values) {
        twoBytes(value.length).out.writeBytes(value);
      }
    }
    return this;
  }

  Fields properties(Fields properties) {
    variable(properties.out.size()).out.writeBytes(properties.toBytes());
    return this;
  }

  int size() {
    return out.size();
  }

  byte[] toBytes() {
    return out.toByteArray();
  }
}

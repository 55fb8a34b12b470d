package io.heraldmq.message;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes values from a heap buffer. {@link PropertyScan} must have passed over them first. */
final class PropertyReader {
  private PropertyReader() {}

  static @Nullable Object value(ByteBuffer in) {
    byte tag = in.get();
    return switch (tag) {
      case PropertyTag.NULL -> null;
      case PropertyTag.BOOLEAN -> in.get() != 0;
      case PropertyTag.BYTE -> in.get();
      case PropertyTag.CHAR -> in.getChar();
      case PropertyTag.SHORT -> in.getShort();
      case PropertyTag.INT -> in.getInt();
      case PropertyTag.LONG -> in.getLong();
      case PropertyTag.FLOAT -> in.getFloat();
      case PropertyTag.DOUBLE -> in.getDouble();
      case PropertyTag.STRING -> text(in, in.getChar());
      case PropertyTag.LONG_STRING -> text(in, in.getInt());
      case PropertyTag.BYTES -> bytes(in, in.getInt());
      case PropertyTag.LIST -> list(in, in.getInt());
      case PropertyTag.MAP -> nestedMap(in, in.getInt());
      default -> throw new IllegalStateException("Unscanned property type " + tag);
    };
  }

  static Map<String, @Nullable Object> map(ByteBuffer in, int count) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      map.put(text(in, in.getChar()), value(in));
    }
    return map;
  }

  private static @Nullable Object nestedMap(ByteBuffer in, int count) {
    return count < 0 ? null : map(in, count);
  }

  private static List<@Nullable Object> list(ByteBuffer in, int count) {
    List<@Nullable Object> list = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      list.add(value(in));
    }
    return list;
  }

  private static byte[] bytes(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static String text(ByteBuffer in, int length) {
    int start = in.arrayOffset() + in.position();
    in.position(in.position() + length);
    return ModifiedUtf8.decode(in.array(), start, start + length);
  }
}

package io.heraldmq.protocols.amqp;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedByte;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.UnsignedShort;
import org.jspecify.annotations.Nullable;

/** Converts between AMQP's values and those of {@link MessageProperties}. */
final class Values {
  private Values() {}

  /** As {@link #exactly}, but a value with no counterpart becomes its text. */
  static @Nullable Object toProperty(@Nullable Object value) {
    try {
      return exactly(value);
    } catch (IllegalArgumentException noCounterpart) {
      String listed = Arrays.deepToString(new Object[] {value});
      return listed.substring(1, listed.length() - 1);
    }
  }

  /** Throws {@link IllegalArgumentException} for a value that has no counterpart. */
  static @Nullable Object exactly(@Nullable Object value) {
    if (value == null
        || value instanceof String
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Byte
        || value instanceof Short
        || value instanceof Float
        || value instanceof Double
        || value instanceof Character) {
      return value;
    } else if (value instanceof UnsignedByte || value instanceof UnsignedShort) {
      return ((Number) value).intValue();
    } else if (value instanceof UnsignedInteger number) {
      return number.longValue();
    } else if (value instanceof UnsignedLong number && number.longValue() >= 0) {
      return number.longValue();
    } else if (value instanceof Symbol || value instanceof UUID) {
      return value.toString();
    } else if (value instanceof Binary binary) {
      return bytesOf(binary);
    } else if (value instanceof List<?> list) {
      return list.stream().map(Values::exactly).toList();
    } else if (value instanceof Map<?, ?> map) {
      return exactly(map);
    }
    throw new IllegalArgumentException("Only AMQP has values of this type");
  }

  static Map<String, @Nullable Object> exactly(Map<?, ?> map) {
    Map<String, @Nullable Object> converted = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (!(entry.getKey() instanceof String || entry.getKey() instanceof Symbol)) {
        throw new IllegalArgumentException("Only AMQP has keys that are not text");
      }
      converted.put(entry.getKey().toString(), exactly(entry.getValue()));
    }
    return converted;
  }

  static @Nullable Object toAmqp(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return new Binary(bytes);
    } else if (value instanceof List<?> list) {
      return list.stream().map(Values::toAmqp).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
      map.forEach((key, inner) -> converted.put(key, toAmqp(inner)));
      return converted;
    }
    return value;
  }

  static byte[] bytesOf(Binary binary) {
    return binary.getLength() == 0 ? new byte[0] : binary.asByteArray();
  }
}

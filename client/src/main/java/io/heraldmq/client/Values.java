package io.heraldmq.client;

import io.heraldmq.message.MessageProperties;
import jakarta.jms.MessageFormatException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The conversions that the specification allows between the types of properties and bodies. */
final class Values {
  private Values() {}

  static boolean isPrimitiveOrText(@Nullable Object value) {
    return value == null
        || value instanceof String
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Double
        || isWhole(value, Long.BYTES);
  }

  /** Checks a property's value. Maps and lists are copied, so that later changes do not show. */
  static @Nullable Object property(@Nullable Object value) throws MessageFormatException {
    if (isPrimitiveOrText(value)) {
      return value;
    }
    if (value instanceof Map || value instanceof List) {
      try {
        return MessageProperties.get(MessageProperties.encode(Map.of("", value)), "");
      } catch (IllegalArgumentException e) {
        throw Errors.caused(new MessageFormatException(e.getMessage()), e);
      }
    }
    throw mismatch(value, "property");
  }

  /** As {@link #property}, for a map's or stream's item, which may also be a char or bytes. */
  static @Nullable Object item(@Nullable Object value) throws MessageFormatException {
    return value instanceof Character || value instanceof byte[] ? copy(value) : property(value);
  }

  static @Nullable Object copy(@Nullable Object value) {
    return value instanceof byte[] bytes ? bytes.clone() : value;
  }

  static String name(@Nullable String name) {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException("A name must not be null or empty");
    }
    return name;
  }

  static boolean toBoolean(@Nullable Object value) throws MessageFormatException {
    return value instanceof Boolean flag ? flag : Boolean.parseBoolean(text(value, "boolean"));
  }

  static byte toByte(@Nullable Object value) throws MessageFormatException {
    return value instanceof Byte number ? number : Byte.parseByte(text(value, "byte"));
  }

  static short toShort(@Nullable Object value) throws MessageFormatException {
    return value instanceof Number number && isWhole(number, Short.BYTES)
        ? number.shortValue()
        : Short.parseShort(text(value, "short"));
  }

  static int toInt(@Nullable Object value) throws MessageFormatException {
    return value instanceof Number number && isWhole(number, Integer.BYTES)
        ? number.intValue()
        : Integer.parseInt(text(value, "int"));
  }

  static long toLong(@Nullable Object value) throws MessageFormatException {
    return value instanceof Number number && isWhole(number, Long.BYTES)
        ? number.longValue()
        : Long.parseLong(text(value, "long"));
  }

  static float toFloat(@Nullable Object value) throws MessageFormatException {
    return value instanceof Float number ? number : Float.parseFloat(text(present(value), "float"));
  }

  static double toDouble(@Nullable Object value) throws MessageFormatException {
    return value instanceof Float || value instanceof Double
        ? ((Number) value).doubleValue()
        : Double.parseDouble(text(present(value), "double"));
  }

  static char toChar(@Nullable Object value) throws MessageFormatException {
    if (present(value) instanceof Character letter) {
      return letter;
    }
    throw mismatch(value, "char");
  }

  static @Nullable String toText(@Nullable Object value) throws MessageFormatException {
    if (value instanceof byte[]) {
      throw mismatch(value, "String");
    }
    return value == null ? null : value.toString();
  }

  static MessageFormatException mismatch(@Nullable Object value, String wanted) {
    return new MessageFormatException(
        "A " + present(value).getClass().getTypeName() + " cannot serve as a " + wanted);
  }

  private static Object present(@Nullable Object value) {
    if (value == null) {
      throw new NullPointerException("There is no value");
    }
    return value;
  }

  /** A missing value is parsed too, and fails as the specification asks. */
  private static String text(@Nullable Object value, String wanted) throws MessageFormatException {
    if (value != null && !(value instanceof String)) {
      throw mismatch(value, wanted);
    }
    return String.valueOf(value);
  }

  private static boolean isWhole(Object value, int mostBytes) {
    return value instanceof Byte
        || value instanceof Short
        || (value instanceof Integer && mostBytes >= Integer.BYTES)
        || (value instanceof Long && mostBytes >= Long.BYTES);
  }
}

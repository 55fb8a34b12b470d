package io.heraldmq.message.selector;

import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How two values may stand to each other. Between unlike types no relation holds. */
enum Relation {
  EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL;

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

  /** Unknown if either side is. */
  @Nullable Boolean test(@Nullable Object left, @Nullable Object right, boolean convertStrings) {
    if (left == null || right == null) {
      return null;
    }
    return convertStrings
        ? holds(converted(left, right), converted(right, left))
        : holds(left, right);
  }

  private boolean holds(Object left, Object right) {
    if (left instanceof Number a && right instanceof Number b) {
      return holdsForNumbers(a, b);
    }
    if (this == EQUAL) {
      return Objects.deepEquals(left, right);
    }
    if (left instanceof String a && right instanceof String b) {
      return accepts(a.compareTo(b));
    }
    if (left instanceof Character a && right instanceof Character b) {
      return accepts(a.compareTo(b));
    }
    return left instanceof Boolean a && right instanceof Boolean b && accepts(a.compareTo(b));
  }

  // Java's numeric promotion, as JMS prescribes.
  private boolean holdsForNumbers(Number left, Number right) {
    if (Arithmetic.isInteger(left) && Arithmetic.isInteger(right)) {
      return accepts(Long.compare(left.longValue(), right.longValue()));
    }
    boolean wide = left instanceof Double || right instanceof Double;
    double a = wide ? left.doubleValue() : left.floatValue();
    double b = wide ? right.doubleValue() : right.floatValue();
    return a == b ? accepts(0) : a < b ? accepts(-1) : a > b && accepts(1);
  }

  private boolean accepts(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
    };
  }

  /** Reads text as the kind of value that it is compared with, if it can be. */
  private static Object converted(Object value, Object other) {
    if (!(value instanceof String text)) {
      return value;
    }
    if (other instanceof Boolean) {
      return Boolean.valueOf(text);
    }
    if (!(other instanceof Number) || !DECIMAL.matcher(text).matches()) {
      return text;
    }
    if (other instanceof Float) {
      return Float.valueOf(text);
    }
    try {
      return Long.valueOf(text);
    } catch (NumberFormatException notALong) {
      return Double.valueOf(text);
    }
  }
}

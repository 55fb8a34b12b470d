package io.heraldmq.server.config.tree;

import java.math.BigInteger;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parsers for {@link Element#value}. Each accepts the spellings that ActiveMQ Classic does. */
public final class Values {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,19})\\s*(?:([kmgt])(?:i?b)?|b)?", Pattern.CASE_INSENSITIVE);
  private static final Pattern WHOLE = Pattern.compile("[+-]?\\d{1,19}");
  private static final Pattern DECIMAL = Pattern.compile("\\d{1,9}(\\.\\d{0,20})?|\\.\\d{1,20}");

  private Values() {}

  public static String text(String value) {
    if (value.isEmpty()) {
      throw new BadValueException("must not be empty");
    }
    return value;
  }

  /** A comma-separated list, in its order. */
  public static Set<String> names(String value) {
    return Stream.of(value.split(",", -1))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  public static boolean flag(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw new BadValueException("must be true or false");
    };
  }

  public static Function<String, Long> longIn(long min, long max) {
    return value -> {
      if (WHOLE.matcher(value).matches()) {
        var number = new BigInteger(value);
        if (number.bitLength() < Long.SIZE
            && number.longValue() >= min
            && number.longValue() <= max) {
          return number.longValue();
        }
      }
      throw new BadValueException("must be a whole number from " + min + " to " + max);
    };
  }

  public static Function<String, Integer> intIn(int min, int max) {
    return longIn(min, max).andThen(Math::toIntExact);
  }

  /** A time in milliseconds, for which Classic takes any negative number to mean 0. */
  public static long millis(String value) {
    if (!WHOLE.matcher(value).matches()) {
      throw new BadValueException("must be a whole number of milliseconds, with no unit");
    }
    return Math.max(0, saturate(new BigInteger(value)));
  }

  /** A count or a time in milliseconds, or -1 for no bound. */
  public static long bound(String value) {
    return longIn(-1, Long.MAX_VALUE).apply(value);
  }

  public static double decimal(String value) {
    if (!DECIMAL.matcher(value).matches()) {
      throw new BadValueException("must be a number such as 2.5");
    }
    return Double.parseDouble(value);
  }

  /** Units are powers of 1,024. */
  public static long bytes(String value) {
    Matcher size = SIZE.matcher(value);
    if (!size.matches()) {
      throw new BadValueException("must be a whole number of bytes, kb, mb, gb or tb, as in 64 mb");
    }
    String unit = size.group(2);
    int power = unit == null ? 0 : 1 + "kmgt".indexOf(unit.toLowerCase(Locale.ROOT));
    return saturate(new BigInteger(size.group(1)).shiftLeft(10 * power));
  }

  /** A relative path starts from the working folder. */
  public static Path path(String value) {
    try {
      return Path.of(text(value).replaceFirst("^file:", "")).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw new BadValueException("is not a path on this system: " + e.getReason());
    }
  }

  private static long saturate(BigInteger number) {
    return number.bitLength() < Long.SIZE ? number.longValue() : number.signum() * Long.MAX_VALUE;
  }
}

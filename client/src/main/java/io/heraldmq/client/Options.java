package io.heraldmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of a URL or a destination name. Each is taken once, and any left is a mistake. */
final class Options {
  private final Map<String, String> values = new LinkedHashMap<>();

  /** Reads the text after a question mark. */
  Options(String query) {
    for (String pair : query.split("&", -1)) {
      String[] halves = pair.split("=", 2);
      if (halves.length == 2) {
        values.put(halves[0], decode(halves[0], halves[1]));
      } else if (!pair.isEmpty()) {
        throw new IllegalArgumentException("An option has no value: write NAME=VALUE");
      }
    }
  }

  /** Removes the options with this prefix, and returns them without it. */
  Options takeGroup(String prefix) {
    var group = new Options("");
    for (String name : List.copyOf(values.keySet())) {
      if (name.startsWith(prefix)) {
        group.values.put(name.substring(prefix.length()), values.remove(name));
      }
    }
    return group;
  }

  Options withDefaults(Options defaults) {
    defaults.values.forEach(values::putIfAbsent);
    return this;
  }

  @Nullable String text(String name) {
    return values.remove(name);
  }

  List<String> list(String name) {
    String text = text(name);
    return text == null ? List.of() : List.of(text.strip().split("\\s*,\\s*", -1));
  }

  boolean flag(String name, boolean unlessGiven) {
    String text = requireNonNullElse(text(name), String.valueOf(unlessGiven));
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw wrong(name, "true or false", text);
    }
    return Boolean.parseBoolean(text);
  }

  int count(String name, int unlessGiven) {
    return (int) Math.min(number(name, unlessGiven, 0), Integer.MAX_VALUE);
  }

  /** A number that may also be -1, for no limit. */
  long limit(String name, long unlessGiven) {
    long limit = number(name, unlessGiven, -1);
    return limit == -1 ? Long.MAX_VALUE : limit;
  }

  double factor(String name, double unlessGiven) {
    String text = requireNonNullElse(text(name), String.valueOf(unlessGiven));
    if (!text.matches("[1-9]\\d*(\\.\\d+)?")) {
      throw wrong(name, "a number of at least 1", text);
    }
    return Double.parseDouble(text);
  }

  /** For options of the stock client that have nothing to switch here. */
  void ignore(String... names) {
    values.keySet().removeAll(Set.of(names));
  }

  void requireAllTaken() {
    if (!values.isEmpty()) {
      throw new IllegalArgumentException("Unknown option " + String.join(", ", values.keySet()));
    }
  }

  @SuppressWarnings("UnusedException") // It quotes the value, which may be a password.
  private static String decode(String name, String value) {
    try {
      return URLDecoder.decode(value, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("In the option " + name + ", write % as %25");
    }
  }

  private long number(String name, long unlessGiven, long least) {
    String text = text(name);
    try {
      long number = text == null ? unlessGiven : Long.parseLong(text);
      if (number >= least) {
        return number;
      }
    } catch (NumberFormatException e) {
      // Reported below, like a number that is too low.
    }
    throw wrong(name, "a whole number of at least " + least, text);
  }

  private static IllegalArgumentException wrong(String name, String wanted, @Nullable String text) {
    return new IllegalArgumentException(
        "The option %s must be %s, not '%s'".formatted(name, wanted, text));
  }
}

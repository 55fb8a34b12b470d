package io.heraldmq.protocols.mqtt;

import io.heraldmq.message.Destination;
import java.util.regex.Pattern;

/** Translates between MQTT's topics and the broker's. */
final class Names {
  // A comma would make a list of destinations, so it is escaped, and so is what looks like that.
  private static final Pattern TO_ESCAPE = Pattern.compile(",|%(?=2[C5])");
  private static final Pattern ESCAPED = Pattern.compile("%2C|%25(?=2[C5])");

  private Names() {}

  /** The topic that a PUBLISH, a will or a response topic names. */
  static Destination topicOf(String name) throws Violation {
    if (name.isEmpty() || hasWildcard(name)) {
      throw new Violation(Reason.TOPIC_INVALID, "it named a topic that is empty or a wildcard");
    }
    return patternOf(name);
  }

  static Destination patternOf(String filter) {
    char[] letters = filter.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] =
          switch (letters[i]) {
            case '+' -> '*';
            case '#' -> '>';
            case '*' -> '+';
            case '>' -> '#';
            case '/' -> '.';
            case '.' -> '/';
            default -> letters[i];
          };
    }
    String name = new String(letters);
    return Destination.topic(
        name.indexOf(',') < 0 && name.indexOf('%') < 0
            ? name
            : TO_ESCAPE.matcher(name).replaceAll(it -> it.group().equals(",") ? "%2C" : "%25"));
  }

  /** It holds no wildcard, which a client would take for a fault of the broker's. */
  static String nameOf(Destination topic) {
    String name = topic.name();
    if (name.indexOf('%') >= 0) {
      name = ESCAPED.matcher(name).replaceAll(it -> it.group().equals("%2C") ? "," : "%");
    }
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] =
          switch (letters[i]) {
            case '.' -> '/';
            case '/' -> '.';
            case '+' -> '*';
            case '#' -> '>';
            default -> letters[i];
          };
    }
    return new String(letters);
  }

  /** Bridges send these unasked, and to close them for it would only make them come again. */
  static boolean isBridgeStatus(Destination topic) {
    return topic.name().startsWith("$SYS.broker.connection.");
  }

  static boolean hasWildcard(String name) {
    return name.indexOf('+') >= 0 || name.indexOf('#') >= 0;
  }

  static boolean isValidFilter(String filter) {
    String[] levels = filter.split("/", -1);
    for (int i = 0; i < levels.length; i++) {
      boolean wildcard = levels[i].equals("+") || (levels[i].equals("#") && i == levels.length - 1);
      if (!wildcard && hasWildcard(levels[i])) {
        return false;
      }
    }
    return !filter.isEmpty();
  }
}

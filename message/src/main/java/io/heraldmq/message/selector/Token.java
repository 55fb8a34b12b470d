package io.heraldmq.message.selector;

import java.util.Locale;

/**
 * A word of a selector.
 *
 * @param text a string without its quotes, a keyword in upper case, and anything else as written
 */
record Token(Kind kind, String text, int offset) {
  private static final int QUOTED_CHARS = 40;

  enum Kind {
    NAME,
    STRING,
    INTEGER,
    DECIMAL,
    /** A keyword, an operator or punctuation. */
    SYMBOL,
    END
  }

  boolean is(String symbol) {
    return kind == Kind.SYMBOL && text.equals(symbol);
  }

  /** Reads an integer together with its sign, without which the least long is out of range. */
  long toLong(String sign) throws InvalidSelectorException {
    try {
      return Long.decode(sign + text.toUpperCase(Locale.ROOT).replace("L", ""));
    } catch (NumberFormatException e) {
      boolean badOctal = text.matches("0[0-7]*[89].*");
      throw refusal(description() + (badOctal ? " is not octal" : " does not fit in 64 bits"));
    }
  }

  Number toDecimal() {
    if (text.endsWith("f") || text.endsWith("F")) {
      return Float.valueOf(text);
    }
    return Double.valueOf(text);
  }

  /** Names it in an error, on one short line. */
  String description() {
    return switch (kind) {
      case END -> "the end";
      case STRING -> "a string";
      case NAME, INTEGER, DECIMAL, SYMBOL ->
          "'"
              + (text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text)
              + "'";
    };
  }

  InvalidSelectorException refusal(String cause) {
    return new InvalidSelectorException(cause, offset);
  }
}

package io.heraldmq.message.selector;

import io.heraldmq.message.selector.Token.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;

/** Cuts a selector into tokens, one at a time. */
final class Lexer {
  private static final Set<String> KEYWORDS =
      Set.of(
          "NOT", "AND", "OR", "BETWEEN", "LIKE", "ESCAPE", "IN", "IS", "TRUE", "FALSE", "NULL",
          "XPATH", "XQUERY");
  private static final List<String> SYMBOLS =
      List.of("<>", "<=", ">=", "<", ">", "=", "(", ")", ",", "+", "-", "*", "/", "%");
  private static final String DIGITS = "0123456789";

  private final String text;
  private final int lastLineBreak;
  private int at;

  Lexer(String text, int start) {
    this.text = text;
    lastLineBreak = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'));
    at = start;
  }

  Token next() throws InvalidSelectorException {
    skipSpaceAndComments();
    int start = at;
    if (at == text.length()) {
      return new Token(Kind.END, "", start);
    }
    int first = text.codePointAt(at);
    if (first == '\'') {
      return string(start);
    }
    if (isOneOf(DIGITS, at) || (first == '.' && isOneOf(DIGITS, at + 1))) {
      return new Token(number(), text.substring(start, at), start);
    }
    if (Character.isJavaIdentifierStart(first)) {
      return word(start);
    }
    for (String symbol : SYMBOLS) {
      if (text.startsWith(symbol, at)) {
        at += symbol.length();
        return new Token(Kind.SYMBOL, symbol, start);
      }
    }
    String shown =
        first > ' ' && first <= '~' ? "'" + (char) first + "'" : "U+%04X".formatted(first);
    throw new InvalidSelectorException("unexpected character " + shown, start);
  }

  private void skipSpaceAndComments() throws InvalidSelectorException {
    while (true) {
      skipWhile(Character::isWhitespace);
      // Only a line break makes it a comment: 5--3 is 8.
      if (at < lastLineBreak && text.startsWith("--", at)) {
        skipWhile(c -> c != '\n' && c != '\r');
      } else if (text.startsWith("/*", at)) {
        int close = text.indexOf("*/", at + 2);
        if (close < 0) {
          throw new InvalidSelectorException("the comment is not closed", at);
        }
        at = close + 2;
      } else {
        return;
      }
    }
  }

  private Token string(int start) throws InvalidSelectorException {
    do {
      at = text.indexOf('\'', at + 1) + 1;
      if (at == 0) {
        throw new InvalidSelectorException("the string is not closed", start);
      }
    } while (isOneOf("'", at));
    return new Token(Kind.STRING, text.substring(start + 1, at - 1).replace("''", "'"), start);
  }

  private Kind number() {
    if (isOneOf("0", at) && isOneOf("xX", at + 1) && isOneOf(DIGITS + "abcdefABCDEF", at + 2)) {
      at += 2;
      skipAll(DIGITS + "abcdefABCDEF");
      skipOne("lL");
      return Kind.INTEGER;
    }
    skipAll(DIGITS);
    int endOfWholePart = at;
    if (skipOne(".")) {
      skipAll(DIGITS);
    }
    int exponentDigits = at + (isOneOf("+-", at + 1) ? 2 : 1);
    if (isOneOf("eE", at) && isOneOf(DIGITS, exponentDigits)) {
      at = exponentDigits;
      skipAll(DIGITS);
    }
    if (skipOne("fFdD") || at > endOfWholePart) {
      return Kind.DECIMAL;
    }
    skipOne("lL");
    return Kind.INTEGER;
  }

  private Token word(int start) {
    skipWhile(c -> Character.isJavaIdentifierPart(c) && !Character.isIdentifierIgnorable(c));
    String word = text.substring(start, at);
    String upper = word.toUpperCase(Locale.ROOT);
    return KEYWORDS.contains(upper)
        ? new Token(Kind.SYMBOL, upper, start)
        : new Token(Kind.NAME, word, start);
  }

  private boolean isOneOf(String characters, int index) {
    return index < text.length() && characters.indexOf(text.charAt(index)) >= 0;
  }

  private boolean skipOne(String characters) {
    boolean found = isOneOf(characters, at);
    at += found ? 1 : 0;
    return found;
  }

  private void skipAll(String characters) {
    skipWhile(c -> characters.indexOf(c) >= 0);
  }

  private void skipWhile(IntPredicate wanted) {
    while (at < text.length() && wanted.test(text.codePointAt(at))) {
      at = text.offsetByCodePoints(at, 1);
    }
  }
}

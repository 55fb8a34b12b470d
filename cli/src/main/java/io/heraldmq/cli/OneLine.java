package io.heraldmq.cli;

import java.util.HexFormat;

/** Escapes control characters, so that other people's text cannot forge or rewrite a line. */
public final class OneLine {
  private OneLine() {}

  public static String of(String text) {
    var line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> line.append("\\n");
        case '\r' -> line.append("\\r");
        case '\t' -> line.append("\\t");
        default -> line.append(isControl(c) ? "\\u" + HexFormat.of().toHexDigits(c) : c);
      }
    }
    return line.toString();
  }

  private static boolean isControl(char c) {
    int type = Character.getType(c);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }
}

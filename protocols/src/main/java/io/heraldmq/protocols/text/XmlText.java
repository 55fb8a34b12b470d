package io.heraldmq.protocols.text;

/** Writes users' text into XML so that it stays text, in an element or a quoted attribute. */
public final class XmlText {
  private XmlText() {}

  /** A character that XML cannot hold becomes U+FFFD. */
  public static String escape(String text) {
    var out = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            next -> {
              switch (next) {
                case '<' -> out.append("&lt;");
                case '>' -> out.append("&gt;");
                case '&' -> out.append("&amp;");
                case '"', '\'', '\t', '\n', '\r' -> out.append("&#").append(next).append(';');
                default -> out.appendCodePoint(isAllowed(next) ? next : 0xFFFD);
              }
            });
    return out.toString();
  }

  private static boolean isAllowed(int next) {
    return (next >= ' ' && next < 0xD800) || (next >= 0xE000 && next < 0xFFFE) || next > 0xFFFF;
  }
}

package io.heraldmq.protocols.stomp;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions of STOMP, and how each writes the text of a header. */
enum Version {
  V1_0("1.0"),
  V1_1("1.1"),
  V1_2("1.2");

  static final String ALL = "1.0,1.1,1.2";

  final String text;

  Version(String text) {
    this.text = text;
  }

  /** The highest that the client accepts too, if any. */
  static @Nullable Version agreedWith(@Nullable String accepted) {
    if (accepted == null || accepted.isEmpty()) {
      return V1_0;
    }
    List<String> offers = Arrays.stream(accepted.split(",", -1)).map(String::trim).toList();
    return Stream.of(V1_2, V1_1, V1_0)
        .filter(version -> offers.contains(version.text))
        .findFirst()
        .orElse(null);
  }

  /** A backslash that starts no escape is kept, as clients that never escape need. */
  String decode(String written) {
    if (this == V1_0) {
      return written.trim();
    }
    if (written.indexOf('\\') < 0) {
      return written;
    }
    var meant = new StringBuilder(written.length());
    for (int at = 0; at < written.length(); at++) {
      char next = written.charAt(at);
      int escape =
          next == '\\' && at + 1 < written.length() ? "nrc\\".indexOf(written.charAt(at + 1)) : -1;
      if (escape < 0) {
        meant.append(next);
      } else {
        meant.append("\n\r:\\".charAt(escape));
        at++;
      }
    }
    return meant.toString();
  }

  /** Even where the version has no escape for it, no character may end a name, line or frame. */
  void encode(String meant, boolean isName, StringBuilder out) {
    int plainFrom = 0;
    for (int at = 0; at < meant.length(); at++) {
      String escape =
          switch (meant.charAt(at)) {
            case '\n' -> "\\n";
            case '\r' -> this == V1_1 ? null : "\\r";
            case ':' -> this == V1_0 && !isName ? null : "\\c";
            case '\\' -> this == V1_0 ? null : "\\\\";
            case '\0' -> "\uFFFD";
            default -> null;
          };
      if (escape != null) {
        out.append(meant, plainFrom, at).append(escape);
        plainFrom = at + 1;
      }
    }
    out.append(plainFrom == 0 ? meant : meant.substring(plainFrom));
  }
}

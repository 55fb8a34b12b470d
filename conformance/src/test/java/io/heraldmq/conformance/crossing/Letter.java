package io.heraldmq.conformance.crossing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/**
 * A message, as far as all protocols agree on it.
 *
 * @param body the text, or the bytes in hexadecimal
 * @param note the value of the header {@link #NOTE}, or null
 */
record Letter(boolean binary, String body, String note) {
  static final String NOTE = "note";

  static Letter of(boolean binary, byte[] body, String note) {
    return new Letter(
        binary, binary ? HexFormat.of().formatHex(body) : new String(body, UTF_8), note);
  }

  byte[] bytes() {
    return binary ? HexFormat.of().parseHex(body) : body.getBytes(UTF_8);
  }

  Letter withNote(String other) {
    return new Letter(binary, body, other);
  }
}

package io.heraldmq.protocols.amqp;

import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** Writes typed message and correlation IDs as text, so that a reply can restore their type. */
final class Ids {
  private static final String TYPED = "ID:AMQP_";
  private static final String UUID_PREFIX = TYPED + "UUID:";
  private static final String NUMBER_PREFIX = TYPED + "ULONG:";
  private static final String BINARY_PREFIX = TYPED + "BINARY:";
  private static final String STRING_PREFIX = TYPED + "STRING:";

  private Ids() {}

  static @Nullable String toText(@Nullable Object id) {
    if (id instanceof UUID) {
      return UUID_PREFIX + id;
    } else if (id instanceof UnsignedLong) {
      return NUMBER_PREFIX + id;
    } else if (id instanceof Binary binary) {
      return BINARY_PREFIX + HexFormat.of().withUpperCase().formatHex(Values.bytesOf(binary));
    }
    String text = Objects.toString(id, null);
    return text != null && text.startsWith(TYPED) ? STRING_PREFIX + text : text;
  }

  static Object fromText(String text) {
    try {
      if (text.startsWith(UUID_PREFIX)) {
        return UUID.fromString(text.substring(UUID_PREFIX.length()));
      } else if (text.startsWith(NUMBER_PREFIX)) {
        return UnsignedLong.valueOf(Long.parseUnsignedLong(text.substring(NUMBER_PREFIX.length())));
      } else if (text.startsWith(BINARY_PREFIX)) {
        return new Binary(HexFormat.of().parseHex(text.substring(BINARY_PREFIX.length())));
      }
    } catch (IllegalArgumentException onlyLooksTyped) {
      return text;
    }
    return text.startsWith(STRING_PREFIX) ? text.substring(STRING_PREFIX.length()) : text;
  }
}

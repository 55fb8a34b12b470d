package io.heraldmq.protocols.stomp;

import io.heraldmq.engine.Refusal;
import io.netty.buffer.ByteBuf;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A frame from a client.
 *
 * @param body a view of the read buffer, which holds only while the frame is being handled
 */
record Frame(String command, Map<String, String> headers, ByteBuf body) {
  static final int LONGEST_NAME = 1_024;

  @Nullable String header(String name) {
    return headers.get(name);
  }

  String required(String name) throws Refusal {
    String value = headers.get(name);
    if (value == null || value.isEmpty()) {
      throw mistake("%s needs the header %s".formatted(command, name));
    }
    return value;
  }

  /** A required header that the broker will remember. */
  String name(String header) throws Refusal {
    String value = required(header);
    if (value.length() > LONGEST_NAME) {
      throw mistake("The header %s may have %d characters".formatted(header, LONGEST_NAME));
    }
    return value;
  }

  boolean flag(String name) {
    String value = headers.get(name);
    return value != null && Boolean.parseBoolean(value.trim());
  }

  long number(String name, long ifAbsent) throws Refusal {
    String value = headers.get(name);
    try {
      return value == null ? ifAbsent : Long.parseLong(value.trim());
    } catch (NumberFormatException e) {
      throw mistake("The header %s must be a whole number".formatted(name));
    }
  }

  /** The nearest value from 0 to {@code most}. */
  int numberUpTo(int most, String name, int ifAbsent) throws Refusal {
    return (int) Math.max(0, Math.min(most, number(name, ifAbsent)));
  }

  /** A refusal of a frame that could be read, after which the connection goes on. */
  static Refusal mistake(String what) {
    return new Refusal(Refusal.Kind.OUT_OF_ORDER, what);
  }
}

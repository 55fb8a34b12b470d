package io.heraldmq.conformance.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** A frame from the broker. Header values stay as they were on the wire, escapes included. */
public record Frame(String command, Map<String, String> headers, byte[] body) {
  public String header(String name) {
    return headers.get(name);
  }

  public String text() {
    return new String(body, UTF_8);
  }

  @Override
  public String toString() {
    return command + headers + text().lines().findFirst().orElse("");
  }
}

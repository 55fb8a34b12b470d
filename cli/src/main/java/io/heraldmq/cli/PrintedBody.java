package io.heraldmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Bodies;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.TextBody;
import java.io.IOException;
import java.util.Base64;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code receive} prints for a message. It never deserializes an object. */
final class PrintedBody {
  private static final int MAX_INFLATED_BYTES = 100 << 20;

  private PrintedBody() {}

  static byte[] of(Message message) throws IOException {
    byte[] body = Bodies.plain(message, MAX_INFLATED_BYTES);
    return switch (message.bodyType()) {
      case BYTES -> body;
      case NONE -> line("");
      case TEXT -> line(TextBody.decode(body));
      case MAP -> line(entries(body));
      case OBJECT, STREAM -> line(base64(body));
      case BLOB -> line(message.blob() == null ? "" : requireNonNullElse(message.blob().url(), ""));
    };
  }

  private static String entries(byte[] body) {
    return MessageProperties.decode(body.length == 0 ? null : body).entrySet().stream()
        .map(entry -> OneLine.of(entry.getKey() + "=" + text(entry.getValue())))
        .collect(Collectors.joining(System.lineSeparator()));
  }

  private static String text(@Nullable Object value) {
    return value instanceof byte[] bytes ? base64(bytes) : String.valueOf(value);
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] line(String text) {
    return (text + System.lineSeparator()).getBytes(UTF_8);
  }
}

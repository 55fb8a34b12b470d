package io.heraldmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.client.BlobMessage;
import io.heraldmq.client.HeraldMessage;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.TextMessage;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code receive} prints for a message. It never deserializes an object. */
final class PrintedBody {
  private PrintedBody() {}

  static byte[] of(Message message) throws JMSException {
    if (message instanceof TextMessage text) {
      return line(requireNonNullElse(text.getText(), ""));
    } else if (message instanceof MapMessage) {
      Map<?, ?> entries = message.getBody(Map.class);
      return line(entries == null ? "" : lines(entries));
    } else if (message instanceof BlobMessage blob) {
      return line(Objects.toString(blob.getUrl(), ""));
    }
    byte[] body = ((HeraldMessage) message).getEncodedBody();
    return message instanceof BytesMessage ? body : line(base64(body));
  }

  private static String lines(Map<?, ?> entries) {
    return entries.entrySet().stream()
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

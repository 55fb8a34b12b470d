package io.heraldmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.TextBody;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** What {@code receive} prints for a message. It never deserializes an object. */
final class PrintedBody {
  // A small compressed body can claim to be a thousand times its size.
  private static final int MAX_INFLATED_MIB = 100;

  private PrintedBody() {}

  static byte[] of(Message message) throws IOException {
    byte[] body = body(message);
    return switch (message.bodyType()) {
      case BYTES -> body;
      case NONE -> line("");
      case TEXT -> line(TextBody.decode(body));
      case MAP -> line(entries(body));
      case OBJECT, STREAM -> line(base64(body));
      case BLOB -> line(message.blob() == null ? "" : requireNonNullElse(message.blob().url(), ""));
    };
  }

  private static byte[] body(Message message) throws IOException {
    byte[] content = requireNonNullElse(message.content(), new byte[0]);
    if (!message.compressed() || content.length == 0) {
      return content;
    }
    var packed = new DataInputStream(new ByteArrayInputStream(content));
    if (message.bodyType() != BodyType.BYTES) {
      return inflate(packed);
    }
    // Only this type puts its length first, and the stock client packs padding after the body.
    long length = Integer.toUnsignedLong(packed.readInt());
    byte[] padded = inflate(packed);
    return Arrays.copyOf(padded, (int) Math.min(length, padded.length));
  }

  private static byte[] inflate(InputStream packed) throws IOException {
    try (var inflater = new InflaterInputStream(packed)) {
      byte[] body = inflater.readNBytes(MAX_INFLATED_MIB << 20);
      if (inflater.read() >= 0) {
        throw new IOException("its body unpacks to over " + MAX_INFLATED_MIB + " MiB");
      }
      return body;
    }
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

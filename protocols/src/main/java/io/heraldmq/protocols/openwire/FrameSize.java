package io.heraldmq.protocols.openwire;

import io.heraldmq.message.Blob;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bounds the frame of a message that is to cross a bridge, without encoding it. */
final class FrameSize {
  // The fields of fixed size, and the bridge's own IDs.
  private static final int FIXED_BYTES = 1_024;
  private static final int BYTES_PER_CHARACTER = 3;
  private static final int BYTES_PER_TEXT = 16;

  private FrameSize() {}

  static long atMost(Message message, List<Destination> served) {
    long bytes =
        FIXED_BYTES
            + of(message.content())
            + of(message.properties())
            + of(message.id().producer().connectionId())
            + of(message.destination())
            + of(message.originalDestination())
            + of(message.replyTo())
            + of(message.correlationId())
            + of(message.groupId())
            + of(message.type())
            + of(message.userId());
    Blob blob = message.blob();
    bytes += blob == null ? 0 : of(blob.url()) + of(blob.mimeType());
    for (String brokerId : message.brokerPath()) {
      bytes += of(brokerId);
    }
    for (Destination name : served) {
      bytes += of(name.toString());
    }
    return bytes;
  }

  private static long of(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private static long of(@Nullable Destination destination) {
    return destination == null ? 0 : of(destination.name());
  }

  private static long of(@Nullable String text) {
    return text == null ? 0 : BYTES_PER_TEXT + (long) BYTES_PER_CHARACTER * text.length();
  }
}

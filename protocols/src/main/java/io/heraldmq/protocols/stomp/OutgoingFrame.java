package io.heraldmq.protocols.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A frame for a client, built header by header. */
final class OutgoingFrame {
  private static final byte[] NO_BODY = {};
  private static final int USUAL_HEAD_CHARS = 256;

  private final StringBuilder head = new StringBuilder(USUAL_HEAD_CHARS);
  private final List<String> ownNames = new ArrayList<>();
  private final Version version;
  private byte[] body = NO_BODY;
  private int bodyFrom;

  OutgoingFrame(String command, Version version) {
    this.version = version;
    head.append(command).append('\n');
  }

  /** A header whose name needs no escape. It is left out if it has no value. */
  OutgoingFrame header(String name, @Nullable String value) {
    if (value != null) {
      ownNames.add(name);
      head.append(name);
      appendValue(value);
    }
    return this;
  }

  OutgoingFrame header(String name, long value) {
    ownNames.add(name);
    head.append(name).append(':').append(value).append('\n');
    return this;
  }

  /** It never repeats one of the broker's headers, since many clients would believe the repeat. */
  void property(String name, String value) {
    if (!ownNames.contains(name)) {
      version.encode(name, true, head);
      appendValue(value);
    }
  }

  /** The body is the rest of the array, which is not copied. It must hold no NUL. */
  OutgoingFrame body(byte[] bytes, int from) {
    body = bytes;
    bodyFrom = from;
    return this;
  }

  OutgoingFrame sizedBody(byte[] bytes) {
    return header("content-length", bytes.length).body(bytes, 0);
  }

  OutgoingFrame text(String text) {
    return text(text.getBytes(UTF_8));
  }

  /** A length would make it bytes to ActiveMQ's clients, so it has one only if it must. */
  OutgoingFrame text(byte[] utf8) {
    for (byte next : utf8) {
      if (next == 0) {
        return sizedBody(utf8);
      }
    }
    return body(utf8, 0);
  }

  /** Exact, unless a header has more than ASCII. */
  int expectedBytes() {
    return head.length() + body.length - bodyFrom + 3;
  }

  /** The newline after the NUL is for clients that read by lines, which ActiveMQ sends too. */
  void writeTo(ByteBuf out) {
    out.writeBytes(head.toString().getBytes(UTF_8)).writeByte('\n');
    out.writeBytes(body, bodyFrom, body.length - bodyFrom).writeByte(0).writeByte('\n');
  }

  private void appendValue(String value) {
    version.encode(value, false, head.append(':'));
    head.append('\n');
  }
}

package io.heraldmq.cli;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The body of a text message: an int length, then modified UTF-8. The JDK's codec takes at most 64
 * KiB, behind a short length, so it is given the text in pieces.
 */
final class TextBody {
  private static final int PIECE_CHARS = 20_000;
  private static final int PIECE_BYTES = 60_000;

  private TextBody() {}

  static byte[] encode(String text) throws IOException {
    var body = new ByteArrayOutputStream();
    body.writeBytes(new byte[Integer.BYTES]);
    for (int start = 0; start < text.length(); start += PIECE_CHARS) {
      var piece = new ByteArrayOutputStream();
      new DataOutputStream(piece)
          .writeUTF(text.substring(start, Math.min(text.length(), start + PIECE_CHARS)));
      body.write(piece.toByteArray(), Short.BYTES, piece.size() - Short.BYTES);
    }
    return ByteBuffer.wrap(body.toByteArray()).putInt(body.size() - Integer.BYTES).array();
  }

  static String decode(byte[] body) throws IOException {
    var text = new StringBuilder();
    for (int start = Integer.BYTES; start < body.length; ) {
      int length = Math.min(PIECE_BYTES, body.length - start);
      // A piece takes the rest of its last character, which is at most two bytes.
      for (int i = 0;
          i < 2 && start + length < body.length && (body[start + length] & 0xC0) == 0x80;
          i++) {
        length++;
      }
      byte[] piece =
          ByteBuffer.allocate(Short.BYTES + length)
              .putShort((short) length)
              .put(body, start, length)
              .array();
      text.append(new DataInputStream(new ByteArrayInputStream(piece)).readUTF());
      start += length;
    }
    return text.toString();
  }
}

package io.heraldmq.message;

import java.io.UTFDataFormatException;
import java.nio.ByteBuffer;

/** The uncompressed body of a text message: an int length, then modified UTF-8. */
public final class TextBody {
  private TextBody() {}

  public static byte[] encode(String text) {
    int length = ModifiedUtf8.lengthBytes(text);
    ByteBuffer body = ByteBuffer.allocate(Integer.BYTES + length).putInt(length);
    ModifiedUtf8.encode(text, body);
    return body.array();
  }

  /** A body without text gives the empty string. */
  public static String decode(byte[] body) throws UTFDataFormatException {
    try {
      return ModifiedUtf8.decode(body, Math.min(Integer.BYTES, body.length), body.length);
    } catch (MalformedPropertiesException e) {
      throw new UTFDataFormatException("its body is not modified UTF-8");
    }
  }
}

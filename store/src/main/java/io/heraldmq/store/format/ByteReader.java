package io.heraldmq.store.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ByteWriter} wrote. Verify the bytes' checksum first: this trusts them. */
public final class ByteReader {
  private final byte[] bytes;
  private final int end;
  private int at;

  public ByteReader(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public ByteReader(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    at = offset;
    end = offset + length;
  }

  public boolean hasMore() {
    return at < end;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[at++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int smallNumber() {
    return (int) number();
  }

  public long signed() {
    long folded = number();
    return (folded >>> 1) ^ -(folded & 1);
  }

  public boolean flag() {
    return number() != 0;
  }

  public byte @Nullable [] optionalBytes() {
    int length = smallNumber() - 1;
    if (length < 0) {
      return null;
    }
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  public byte[] bytes() {
    return requireNonNull(optionalBytes());
  }

  public @Nullable String optionalText() {
    int length = smallNumber() - 1;
    if (length < 0) {
      return null;
    }
    at += length;
    return new String(bytes, at - length, length, UTF_8);
  }

  public String text() {
    return requireNonNull(optionalText());
  }
}

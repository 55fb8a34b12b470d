package io.heraldmq.store.format;

import static io.heraldmq.store.format.MalformedBytesException.require;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ByteWriter} wrote. Other bytes raise {@link MalformedBytesException}. */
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

  /** Reads on from here, and leaves this one where it is. */
  public ByteReader fork() {
    return new ByteReader(bytes, at, end - at);
  }

  public boolean hasMore() {
    return at < end;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      require(at < end, "it ends too soon");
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

  /** From 0 to one less than the bound. */
  public int numberBelow(int bound) {
    long number = number();
    require(number >= 0 && number < bound, "a number is out of range");
    return (int) number;
  }

  /** How many values follow, each of at least one byte. */
  public int count() {
    return fitting(number());
  }

  /** A value that was written as its place in the list. */
  public <T> T oneOf(List<T> values) {
    return values.get(numberBelow(values.size()));
  }

  public long signed() {
    long folded = number();
    return (folded >>> 1) ^ -(folded & 1);
  }

  public boolean flag() {
    return number() != 0;
  }

  public byte @Nullable [] optionalBytes() {
    long lengthPlusOne = number();
    if (lengthPlusOne == 0) {
      return null;
    }
    int length = fitting(lengthPlusOne - 1);
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  public byte[] bytes() {
    return present(optionalBytes());
  }

  public @Nullable String optionalText() {
    long lengthPlusOne = number();
    if (lengthPlusOne == 0) {
      return null;
    }
    int length = fitting(lengthPlusOne - 1);
    at += length;
    return StoredText.decode(bytes, at - length, length);
  }

  public String text() {
    return present(optionalText());
  }

  static <T> T present(@Nullable T value) {
    if (value == null) {
      throw new MalformedBytesException("a value is missing");
    }
    return value;
  }

  private int fitting(long length) {
    require(length >= 0 && length <= end - at, "it ends too soon");
    return (int) length;
  }
}

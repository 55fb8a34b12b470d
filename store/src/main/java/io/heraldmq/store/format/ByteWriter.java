package io.heraldmq.store.format;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing array of bytes. Numbers take one byte for each seven bits that they use. */
public final class ByteWriter {
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes;
  private int size;

  public ByteWriter() {
    this(64);
  }

  public ByteWriter(int capacity) {
    bytes = new byte[capacity];
  }

  public ByteWriter number(long value) {
    reserve(LONGEST_NUMBER);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  /** For a number that is as likely to be a little below zero as above. */
  public ByteWriter signed(long value) {
    return number((value << 1) ^ (value >> 63));
  }

  public ByteWriter flag(boolean value) {
    return number(value ? 1 : 0);
  }

  public ByteWriter bytes(byte @Nullable [] value) {
    return value == null ? number(0) : number(value.length + 1L).raw(value, value.length);
  }

  public ByteWriter text(@Nullable String value) {
    return bytes(value == null ? null : StoredText.encode(value));
  }

  public ByteWriter raw(byte[] source, int length) {
    reserve(length);
    System.arraycopy(source, 0, bytes, size, length);
    size += length;
    return this;
  }

  /** Leaves room to be filled in through {@link #array}. */
  public void skip(int count) {
    reserve(count);
    size += count;
  }

  public int size() {
    return size;
  }

  public int capacity() {
    return bytes.length;
  }

  /** The backing array, until the next write. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  public void clear() {
    size = 0;
  }

  private void reserve(int count) {
    if (count > bytes.length - size) {
      // Doubling would waste as much again after one huge value, so that only gets some slack.
      int needed = Math.addExact(size, count);
      bytes = Arrays.copyOf(bytes, Math.max(needed + 256, bytes.length + bytes.length / 2));
    }
  }
}

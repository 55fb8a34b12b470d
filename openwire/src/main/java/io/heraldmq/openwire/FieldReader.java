package io.heraldmq.openwire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the plain fields of one frame at a time, tight or loose, and never past its end. */
class FieldReader {
  private static final int SCRATCH_BYTES = 256;

  final Agreement agreement;
  private final boolean tight;
  private final byte[] scratch = new byte[SCRATCH_BYTES];
  private ByteBuf frame = Unpooled.EMPTY_BUFFER;
  private int position;
  private int end;
  private int bitsPosition;
  private int bitsEnd;
  // The unread bits of the current byte, beneath a 1 that marks where they end.
  private int bits;

  FieldReader(Agreement agreement) {
    this.agreement = agreement;
    tight = agreement.tight();
  }

  /** Starts on a frame, given without its length, and returns its type code. */
  final int open(ByteBuf buffer, int index, int length) {
    frame = buffer;
    position = index;
    end = index + length;
    int code = uint8();
    if (tight) {
      int size = uint8();
      if (size == FieldWriter.BYTE_SIZE_FOLLOWS) {
        size = uint8();
      } else if (size == FieldWriter.SHORT_SIZE_FOLLOWS) {
        size = uint16();
      }
      bitsPosition = take(size);
      bitsEnd = position;
      bits = 1;
    }
    return code;
  }

  /** Lets go of the buffer. */
  final void close() {
    frame = Unpooled.EMPTY_BUFFER;
  }

  /** Whether the agreed version has the fields that came with the given one. */
  final boolean has(int version) {
    return agreement.version() >= version;
  }

  final boolean flag() {
    if (!tight) {
      return int8() != 0;
    }
    if (bits == 1) {
      if (bitsPosition == bitsEnd) {
        throw new MalformedFrameException("A frame has fewer flags than its fields need");
      }
      bits = 0x100 | frame.getUnsignedByte(bitsPosition++);
    }
    boolean set = (bits & 1) != 0;
    bits >>= 1;
    return set;
  }

  final byte int8() {
    return frame.getByte(take(Byte.BYTES));
  }

  final int uint8() {
    return Byte.toUnsignedInt(int8());
  }

  final short int16() {
    return frame.getShort(take(Short.BYTES));
  }

  final int uint16() {
    return Short.toUnsignedInt(int16());
  }

  final int int32() {
    return frame.getInt(take(Integer.BYTES));
  }

  final long fixedInt64() {
    return frame.getLong(take(Long.BYTES));
  }

  final long int64() {
    if (!tight) {
      return fixedInt64();
    }
    if (flag()) {
      return flag() ? fixedInt64() : Integer.toUnsignedLong(int32());
    }
    return flag() ? uint16() : 0;
  }

  /** One of a list of values, by its place in the list. */
  final <T> T choice(List<T> values, String name) {
    int code = uint8();
    if (code >= values.size()) {
      throw new MalformedFrameException("Unknown " + name + " " + code);
    }
    return values.get(code);
  }

  final @Nullable String string() {
    if (!startString()) {
      return null;
    }
    int length = uint16();
    // The length is copied too, for readUTF.
    int start = take(length) - Short.BYTES;
    int size = Short.BYTES + length;
    byte[] utf = size <= SCRATCH_BYTES ? scratch : new byte[size];
    frame.getBytes(start, utf, 0, size);
    for (int i = Short.BYTES; i < size; i++) {
      if (utf[i] < 0) {
        return beyondAscii(utf);
      }
    }
    return new String(utf, Short.BYTES, length, ISO_8859_1);
  }

  final void skipString() {
    if (startString()) {
      take(uint16());
    }
  }

  final byte @Nullable [] bytes() {
    if (!flag()) {
      return null;
    }
    int length = int32();
    int start = take(length);
    byte[] bytes = new byte[length];
    frame.getBytes(start, bytes);
    return bytes;
  }

  final <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw new MalformedFrameException("A command has no " + name);
    }
    return value;
  }

  private boolean startString() {
    boolean present = flag();
    if (present && tight) {
      flag(); // Claims that the text is ASCII, which its bytes show anyway.
    }
    return present;
  }

  private static String beyondAscii(byte[] utf) {
    try {
      return new DataInputStream(new ByteArrayInputStream(utf)).readUTF();
    } catch (IOException e) {
      throw new MalformedFrameException("A string is not valid modified UTF-8");
    }
  }

  /** Steps over some bytes and returns where they start. */
  private int take(int length) {
    int start = position;
    if (length < 0 || length > end - start) {
      throw new MalformedFrameException("A field runs past the end of its frame");
    }
    position = start + length;
    return start;
  }
}

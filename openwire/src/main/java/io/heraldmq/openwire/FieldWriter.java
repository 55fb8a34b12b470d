package io.heraldmq.openwire;

import io.netty.buffer.ByteBuf;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the plain fields of one frame at a time, tight or loose. They wait here because a frame's
 * length and its tight flags precede them. Byte arrays are only noted, so a body is copied once.
 */
class FieldWriter {
  static final int BYTE_SIZE_FOLLOWS = 0xC0;
  static final int SHORT_SIZE_FOLLOWS = 0x80;

  private static final int MAX_STRING_BYTES = 65_535;
  private static final int USUAL_FIELD_BYTES = 512;
  private static final int KEPT_FIELD_BYTES = 8_192;
  private static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** An array that belongs after the given number of field bytes. */
  private record Insert(int position, byte[] bytes) {}

  final Agreement agreement;
  private final boolean tight;
  private final List<Insert> inserts = new ArrayList<>();
  private byte[] fields = new byte[USUAL_FIELD_BYTES];
  private int position;
  private long insertedBytes;
  private byte[] bits = new byte[16];
  private int bitCount;

  FieldWriter(Agreement agreement) {
    this.agreement = agreement;
    tight = agreement.tight();
  }

  /** Appends the gathered fields as one frame, or nothing if it fails. */
  final void finish(int typeCode, ByteBuf out) {
    int bitBytes = (bitCount + 7) / 8;
    int sizeBytes = !tight ? 0 : bitBytes < 64 ? 1 : bitBytes < 256 ? 2 : 3;
    long length = 1L + sizeBytes + bitBytes + position + insertedBytes;
    if (length > Codec.MAX_FRAME_BYTES || bitBytes > Short.MAX_VALUE) {
      throw new UnwritableCommandException("A command is too large for a frame");
    }
    out.ensureWritable(Integer.BYTES + (int) length);
    out.writeInt((int) length).writeByte(typeCode);
    if (tight) {
      switch (sizeBytes) {
        case 1 -> out.writeByte(bitBytes);
        case 2 -> out.writeByte(BYTE_SIZE_FOLLOWS).writeByte(bitBytes);
        default -> out.writeByte(SHORT_SIZE_FOLLOWS).writeShort(bitBytes);
      }
      out.writeBytes(bits, 0, bitBytes);
    }
    int written = 0;
    for (Insert insert : inserts) {
      out.writeBytes(fields, written, insert.position - written).writeBytes(insert.bytes);
      written = insert.position;
    }
    out.writeBytes(fields, written, position - written);
  }

  final void reset() {
    inserts.clear();
    insertedBytes = 0;
    position = 0;
    bitCount = 0;
    if (fields.length > KEPT_FIELD_BYTES) {
      fields = new byte[USUAL_FIELD_BYTES];
    }
  }

  /** Whether the agreed version has the fields that came with the given one. */
  final boolean has(int version) {
    return agreement.version() >= version;
  }

  final void flag(boolean set) {
    int bit = set ? 1 : 0;
    if (!tight) {
      int8(bit);
      return;
    }
    int index = bitCount >> 3;
    int shift = bitCount++ & 7;
    if (index == bits.length) {
      bits = Arrays.copyOf(bits, index * 2);
    }
    bits[index] = (byte) (shift == 0 ? bit : bits[index] | (bit << shift));
  }

  final void int8(int value) {
    int at = reserve(Byte.BYTES);
    fields[at] = (byte) value;
  }

  final void int16(int value) {
    setInt16(reserve(Short.BYTES), value);
  }

  final void setInt16(int at, int value) {
    SHORT.set(fields, at, (short) value);
  }

  final void int32(int value) {
    int at = reserve(Integer.BYTES);
    INT.set(fields, at, value);
  }

  final void fixedInt64(long value) {
    int at = reserve(Long.BYTES);
    LONG.set(fields, at, value);
  }

  final void int64(long value) {
    if (!tight) {
      fixedInt64(value);
    } else if (value >>> Short.SIZE == 0) {
      flag(false);
      flag(value != 0);
      if (value != 0) {
        int16((int) value);
      }
    } else if (value >>> Integer.SIZE == 0) {
      flag(true);
      flag(false);
      int32((int) value);
    } else {
      flag(true);
      flag(true);
      fixedInt64(value);
    }
  }

  final void string(@Nullable String text) {
    flag(text != null);
    if (text == null) {
      return;
    }
    // The stock client reads the length of a string flagged as ASCII as a signed number.
    boolean ascii = text.length() <= Short.MAX_VALUE && tryAscii(text);
    if (!ascii) {
      insert(modifiedUtf8(text));
    }
    if (tight) {
      flag(ascii);
    }
  }

  final void bytes(byte @Nullable [] bytes) {
    flag(bytes != null);
    if (bytes != null) {
      int32(bytes.length);
      insert(bytes);
    }
  }

  /** Makes room for some bytes and returns where they start. It may replace the array. */
  final int reserve(int length) {
    int start = position;
    position += length;
    if (position > fields.length) {
      fields = Arrays.copyOf(fields, Math.max(position, fields.length * 2));
    }
    return start;
  }

  private boolean tryAscii(String text) {
    int start = reserve(Short.BYTES + text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == 0 || next > 0x7F) {
        position = start;
        return false;
      }
      fields[start + Short.BYTES + i] = (byte) next;
    }
    setInt16(start, text.length());
    return true;
  }

  private static byte[] modifiedUtf8(String text) {
    var bytes = new ByteArrayOutputStream();
    try {
      new DataOutputStream(bytes).writeUTF(text);
    } catch (IOException tooLong) {
      throw new UnwritableCommandException(
          "A name or header is longer than the "
              + MAX_STRING_BYTES
              + " bytes that OpenWire allows");
    }
    return bytes.toByteArray();
  }

  private void insert(byte[] bytes) {
    inserts.add(new Insert(position, bytes));
    insertedBytes += bytes.length;
  }
}

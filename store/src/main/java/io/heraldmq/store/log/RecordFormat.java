package io.heraldmq.store.log;

import io.heraldmq.store.format.ByteReader;
import it.unimi.dsi.fastutil.HashCommon;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * The header before each record: length and kind, the payload's checksum, and a check of those two.
 * The check also covers the record's position and the store's ID, so that neither stale bytes nor a
 * message that imitates a record can pass for one.
 */
public final class RecordFormat {
  public static final int HEADER_BYTES = 12;

  private static final int STATE_BIT = 1 << 31;
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  /** What ties a record to its store. */
  record Header(long position, long fields, int check) {
    static Header read(byte[] bytes, int at, long position) {
      long fields = join((int) INT.get(bytes, at), (int) INT.get(bytes, at + 4));
      return new Header(position, fields, (int) INT.get(bytes, at + 8));
    }

    /** Of the whole record. */
    int size() {
      return (int) (fields >>> 32) & ~STATE_BIT;
    }

    boolean isState() {
      return fields < 0;
    }

    int checksum() {
      return (int) fields;
    }

    Header at(long otherPosition) {
      return new Header(otherPosition, fields, check);
    }

    boolean isOf(long storeId) {
      return check == (int) hash(storeId, position, fields);
    }

    /** The one ID that gives the hash of which the check is the lower half. */
    long storeIdIf(long upperHalf) {
      long hash = (upperHalf << 32) | Integer.toUnsignedLong(check);
      return unmix(unmix(hash) ^ fields) ^ position;
    }
  }

  private final long storeId;

  public RecordFormat(long storeId) {
    this.storeId = storeId;
  }

  public static int checksum(byte[] bytes, int offset, int length) {
    var crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  /** Fills in the header of the record that takes {@code size} bytes from {@code at}. */
  void seal(byte[] bytes, int at, int size, long position, boolean state) {
    int sizeAndKind = state ? size | STATE_BIT : size;
    int checksum = checksum(bytes, at + HEADER_BYTES, size - HEADER_BYTES);
    INT.set(bytes, at, sizeAndKind);
    INT.set(bytes, at + 4, checksum);
    INT.set(bytes, at + 8, check(position, sizeAndKind, checksum));
  }

  /** The size of the record here, header included, or -1 unless it is whole and undamaged. */
  int intactSize(byte[] bytes, int at, long position) {
    if (bytes.length - at < HEADER_BYTES) {
      return -1;
    }
    int sizeAndKind = (int) INT.get(bytes, at);
    int checksum = (int) INT.get(bytes, at + 4);
    int size = sizeAndKind & ~STATE_BIT;
    boolean intact =
        size >= HEADER_BYTES
            && size <= bytes.length - at
            && (int) INT.get(bytes, at + 8) == check(position, sizeAndKind, checksum)
            && checksum == checksum(bytes, at + HEADER_BYTES, size - HEADER_BYTES);
    return intact ? size : -1;
  }

  boolean hasSealed(Header header) {
    return header.isOf(storeId);
  }

  static boolean isState(byte[] bytes, int at) {
    return ((int) INT.get(bytes, at) & STATE_BIT) != 0;
  }

  static ByteReader payload(byte[] bytes, int at, int size) {
    return new ByteReader(bytes, at + HEADER_BYTES, size - HEADER_BYTES);
  }

  private int check(long position, int sizeAndKind, int checksum) {
    return (int) hash(storeId, position, join(sizeAndKind, checksum));
  }

  private static long join(int sizeAndKind, int checksum) {
    return ((long) sizeAndKind << 32) | Integer.toUnsignedLong(checksum);
  }

  private static long hash(long storeId, long position, long fields) {
    return HashCommon.murmurHash3(HashCommon.murmurHash3(storeId ^ position) ^ fields);
  }

  /** Undoes MurmurHash3's finalizer: the factors are the inverses of its own. */
  private static long unmix(long mixed) {
    long value = (mixed ^ (mixed >>> 33)) * 0x9cb4b2f8129337dbL;
    value = (value ^ (value >>> 33)) * 0x4f74430c22a54005L;
    return value ^ (value >>> 33);
  }
}

package io.heraldmq.cluster.shard;

import io.heraldmq.message.TransactionId;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Names one attempt to commit in several groups. Only the link named here can decide for the
 * commit, so once that link has ended without doing so, the attempt has failed for good.
 *
 * @param decider the group whose commit is the decision
 * @param link the router's link to that group
 */
record Ticket(int decider, UUID link, long number) {
  /** Marks the prepared transactions that are Herald's own. It spells "HRLD". */
  private static final int FORMAT = 0x48524c44;

  private static final int BYTES = Integer.BYTES + 3 * Long.BYTES;

  static boolean isReserved(@Nullable TransactionId id) {
    return id instanceof TransactionId.Xa xa && xa.formatId() == FORMAT;
  }

  /** Null if it is a client's own transaction. */
  static @Nullable Ticket of(TransactionId id) {
    return id instanceof TransactionId.Xa xa && isReserved(xa) && xa.globalId().length == BYTES
        ? read(xa.globalId())
        : null;
  }

  static Ticket read(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new Ticket(in.getInt(), new UUID(in.getLong(), in.getLong()), in.getLong());
  }

  static Ticket ofKey(String key) {
    return read(HexFormat.of().parseHex(key));
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(BYTES)
        .putInt(decider)
        .putLong(link.getMostSignificantBits())
        .putLong(link.getLeastSignificantBits())
        .putLong(number)
        .array();
  }

  /** The name of the note that records the decision. */
  String key() {
    return HexFormat.of().formatHex(toBytes());
  }

  /** The name under which the other groups prepare their parts. */
  TransactionId.Xa xid() {
    return new TransactionId.Xa(FORMAT, toBytes(), new byte[0]);
  }
}

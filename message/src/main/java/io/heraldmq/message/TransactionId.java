package io.heraldmq.message;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names a transaction. Its text is the {@code JMSXProducerTXID} of the messages sent in it. */
public sealed interface TransactionId {
  record Local(String connectionId, long number) implements TransactionId {
    @Override
    public String toString() {
      return "TX:" + connectionId + ":" + number;
    }
  }

  /** A branch of a distributed transaction. */
  record Xa(int formatId, byte[] globalId, byte[] branch) implements TransactionId {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Xa xa
          && formatId == xa.formatId
          && Arrays.equals(globalId, xa.globalId)
          && Arrays.equals(branch, xa.branch);
    }

    @Override
    public int hashCode() {
      return Objects.hash(formatId, Arrays.hashCode(globalId), Arrays.hashCode(branch));
    }

    @Override
    public String toString() {
      HexFormat hex = HexFormat.of();
      return "XID:[%d,globalId=%s,branchId=%s]"
          .formatted(formatId, hex.formatHex(globalId), hex.formatHex(branch));
    }
  }
}

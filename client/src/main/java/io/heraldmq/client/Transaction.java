package io.heraldmq.client;

import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.WireMessage;
import jakarta.jms.TransactionRolledBackException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction as the link sees it. The broker forgets it with its socket, so it outlives that
 * only if all its commands can be sent again. The link's lock guards it.
 */
final class Transaction {
  private static final long MOST_KEPT_BYTES = 16 << 20;

  final TransactionId id;

  /** The socket on which the broker knows it. Null before its first command. */
  @Nullable FrameWriter home;

  private @Nullable List<Command> kept;
  private long keptBytes;

  Transaction(TransactionId id, boolean repeatable) {
    this.id = id;
    kept = repeatable ? new ArrayList<>() : null;
  }

  void keep(Command command) {
    if (kept != null) {
      kept.add(command);
      keptBytes += command instanceof WireMessage send ? send.message().footprintBytes() : 0;
      if (keptBytes > MOST_KEPT_BYTES) {
        pin();
      }
    }
  }

  /** From now on it ends with its socket. */
  void pin() {
    kept = null;
  }

  void repeatOn(FrameWriter writer) {
    if (kept != null) {
      kept.forEach(writer::append);
      home = writer;
    }
  }

  TransactionRolledBackException lost() {
    return new TransactionRolledBackException(
        "Transaction '" + id + "' was rolled back, because the connection to the broker broke");
  }
}

package io.heraldmq.openwire;

import io.heraldmq.message.TransactionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a transaction one step on.
 *
 * @param transactionId null for {@link Type#RECOVER}
 */
public record TransactionInfo(
    int commandId,
    boolean responseRequired,
    String connectionId,
    @Nullable TransactionId transactionId,
    Type type)
    implements Command {
  /** In the order of their codes. */
  public enum Type {
    BEGIN,
    PREPARE,
    COMMIT_ONE_PHASE,
    COMMIT_TWO_PHASE,
    ROLLBACK,
    RECOVER,
    FORGET,
    END
  }

  private static final List<Type> TYPES = List.of(Type.values());

  static TransactionInfo read(StructureReader in) {
    var info =
        new TransactionInfo(
            in.int32(),
            in.flag(),
            in.connectionId(),
            in.cached(TransactionId.class),
            in.choice(TYPES, "transaction step"));
    if (info.type != Type.RECOVER) {
      in.required(info.transactionId, "transaction ID");
    }
    return info;
  }

  void write(StructureWriter out) {
    out.header(this);
    out.connectionId(connectionId);
    out.cached(transactionId);
    out.int8(TYPES.indexOf(type));
  }
}

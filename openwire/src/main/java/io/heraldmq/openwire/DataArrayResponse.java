package io.heraldmq.openwire;

import io.heraldmq.message.TransactionId;
import java.util.List;

/** The prepared transactions, in answer to {@link TransactionInfo.Type#RECOVER}. */
public record DataArrayResponse(
    int commandId, boolean responseRequired, int correlationId, List<TransactionId> transactions)
    implements Reply {
  public DataArrayResponse(int correlationId, List<? extends TransactionId> transactions) {
    this(0, false, correlationId, List.copyOf(transactions));
  }

  static DataArrayResponse read(StructureReader in) {
    return new DataArrayResponse(in.int32(), in.flag(), in.int32(), in.list(TransactionId.class));
  }

  void write(StructureWriter out) {
    out.header(this);
    out.int32(correlationId);
    // The stock client fails on an absent list here.
    out.listEvenIfEmpty(transactions);
  }
}

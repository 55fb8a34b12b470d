package io.heraldmq.openwire;

/** The vote of a transaction that was asked to prepare. */
public record IntegerResponse(
    int commandId, boolean responseRequired, int correlationId, int result) implements Reply {
  public IntegerResponse(int correlationId, int result) {
    this(0, false, correlationId, result);
  }

  static IntegerResponse read(StructureReader in) {
    return new IntegerResponse(in.int32(), in.flag(), in.int32(), in.int32());
  }

  void write(StructureWriter out) {
    out.header(this);
    out.int32(correlationId);
    out.int32(result);
  }
}

package io.heraldmq.openwire;

/** Says that a command succeeded. */
public record Response(int commandId, boolean responseRequired, int correlationId)
    implements Reply {
  public Response(int correlationId) {
    this(0, false, correlationId);
  }

  static Response read(StructureReader in) {
    return new Response(in.int32(), in.flag(), in.int32());
  }

  void write(StructureWriter out) {
    out.header(this);
    out.int32(correlationId);
  }
}

package io.heraldmq.openwire;

/** Says that a command failed. */
public record ExceptionResponse(
    int commandId, boolean responseRequired, int correlationId, Failure failure) implements Reply {
  public ExceptionResponse(int correlationId, Failure failure) {
    this(0, false, correlationId, failure);
  }

  static ExceptionResponse read(StructureReader in) {
    return new ExceptionResponse(
        in.int32(), in.flag(), in.int32(), in.required(Failure.read(in), "exception"));
  }

  void write(StructureWriter out) {
    out.header(this);
    out.int32(correlationId);
    Failure.write(failure, out);
  }
}

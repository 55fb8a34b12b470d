package io.heraldmq.openwire;

/** Says that the socket is about to close on purpose. */
public record ShutdownInfo(int commandId, boolean responseRequired) implements Command {
  public ShutdownInfo() {
    this(0, false);
  }

  static ShutdownInfo read(StructureReader in) {
    return new ShutdownInfo(in.int32(), in.flag());
  }

  void write(StructureWriter out) {
    out.header(this);
  }
}

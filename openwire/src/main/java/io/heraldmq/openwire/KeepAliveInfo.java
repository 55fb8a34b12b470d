package io.heraldmq.openwire;

/** Shows that an idle connection still works. */
public record KeepAliveInfo(int commandId, boolean responseRequired) implements Command {
  public KeepAliveInfo() {
    this(0, false);
  }

  static KeepAliveInfo read(StructureReader in) {
    return new KeepAliveInfo(in.int32(), in.flag());
  }

  void write(StructureWriter out) {
    out.header(this);
  }
}

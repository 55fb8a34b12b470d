package io.heraldmq.openwire;

/** Asks for nothing but a reply, which vouches for the commands before it. */
public record FlushCommand(int commandId, boolean responseRequired) implements Command {
  static FlushCommand read(StructureReader in) {
    return new FlushCommand(in.int32(), in.flag());
  }

  void write(StructureWriter out) {
    out.header(this);
  }
}

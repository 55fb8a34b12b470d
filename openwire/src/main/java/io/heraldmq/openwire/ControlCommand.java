package io.heraldmq.openwire;

import org.jspecify.annotations.Nullable;

/** An instruction in free text. */
public record ControlCommand(int commandId, boolean responseRequired, @Nullable String command)
    implements Command {
  static ControlCommand read(StructureReader in) {
    return new ControlCommand(in.int32(), in.flag(), in.string());
  }

  void write(StructureWriter out) {
    out.header(this);
    out.string(command);
  }
}

package io.heraldmq.openwire;

import org.jspecify.annotations.Nullable;

/** Reports the failure of a command that asked for no reply. */
public record ConnectionError(
    int commandId, boolean responseRequired, Failure failure, @Nullable String connectionId)
    implements Command {
  public ConnectionError(Failure failure, @Nullable String connectionId) {
    this(0, false, failure, connectionId);
  }

  static ConnectionError read(StructureReader in) {
    return new ConnectionError(
        in.int32(),
        in.flag(),
        in.required(Failure.read(in), "exception"),
        ConnectionId.text(in.nested(ConnectionId.class)));
  }

  void write(StructureWriter out) {
    out.header(this);
    Failure.write(failure, out);
    out.nested(ConnectionId.of(connectionId));
  }
}

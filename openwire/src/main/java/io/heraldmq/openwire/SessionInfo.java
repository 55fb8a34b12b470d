package io.heraldmq.openwire;

/** Opens a session. */
public record SessionInfo(int commandId, boolean responseRequired, SessionId sessionId)
    implements Command {
  static SessionInfo read(StructureReader in) {
    return new SessionInfo(
        in.int32(), in.flag(), in.required(in.cached(SessionId.class), "session ID"));
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(sessionId);
  }
}

package io.heraldmq.openwire;

import io.heraldmq.message.ConnectionDetails;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Logs a connection in. */
public record ConnectionInfo(
    int commandId,
    boolean responseRequired,
    String connectionId,
    @Nullable String clientId,
    @Nullable String password,
    @Nullable String userName,
    List<String> brokerPath,
    boolean brokerMasterConnector,
    boolean manageable,
    boolean clientMaster,
    boolean faultTolerant,
    boolean failoverReconnect,
    @Nullable String clientIp)
    implements Command {
  /** A login that waits for its reply. */
  public static ConnectionInfo login(
      int commandId,
      String connectionId,
      String clientId,
      @Nullable String userName,
      @Nullable String password) {
    return new ConnectionInfo(
        commandId,
        true,
        connectionId,
        clientId,
        password,
        userName,
        List.of(),
        false,
        false,
        true,
        false,
        false,
        null);
  }

  /** As an advisory shows it. */
  public static ConnectionInfo of(ConnectionDetails details) {
    return new ConnectionInfo(
        0,
        false,
        details.connectionId(),
        details.clientId(),
        null,
        details.userName(),
        List.of(),
        false,
        false,
        true,
        details.faultTolerant(),
        false,
        details.remoteAddress());
  }

  static ConnectionInfo read(StructureReader in) {
    return new ConnectionInfo(
        in.int32(),
        in.flag(),
        in.connectionId(),
        in.string(),
        in.string(),
        in.string(),
        in.brokerIds(),
        in.flag(),
        in.flag(),
        !in.has(2) || in.flag(),
        in.has(6) && in.flag(),
        in.has(6) && in.flag(),
        in.has(8) ? in.string() : null);
  }

  void write(StructureWriter out) {
    out.header(this);
    out.connectionId(connectionId);
    out.string(clientId);
    out.string(password);
    out.string(userName);
    out.brokerIds(brokerPath);
    out.flag(brokerMasterConnector);
    out.flag(manageable);
    if (out.has(2)) {
      out.flag(clientMaster);
    }
    if (out.has(6)) {
      out.flag(faultTolerant);
      out.flag(failoverReconnect);
    }
    if (out.has(8)) {
      out.string(clientIp);
    }
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return "ConnectionInfo[connectionId=%s, clientId=%s, userName=%s]"
        .formatted(connectionId, clientId, userName);
  }
}

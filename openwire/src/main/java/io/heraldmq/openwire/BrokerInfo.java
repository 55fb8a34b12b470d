package io.heraldmq.openwire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A broker introduces itself. */
public record BrokerInfo(
    int commandId,
    boolean responseRequired,
    String brokerId,
    @Nullable String brokerUrl,
    List<BrokerInfo> peers,
    @Nullable String brokerName,
    boolean slaveBroker,
    boolean masterBroker,
    boolean faultTolerantConfiguration,
    boolean duplexConnection,
    boolean networkConnection,
    long connectionId,
    @Nullable String brokerUploadUrl,
    @Nullable String networkProperties)
    implements Command {
  public BrokerInfo(String brokerId, String brokerName, @Nullable String brokerUrl) {
    this(
        0,
        false,
        brokerId,
        brokerUrl,
        List.of(),
        brokerName,
        false,
        false,
        false,
        false,
        false,
        0,
        null,
        null);
  }

  static BrokerInfo read(StructureReader in) {
    return new BrokerInfo(
        in.int32(),
        in.flag(),
        in.required(in.cached(BrokerId.class), "broker ID").value(),
        in.string(),
        in.list(BrokerInfo.class),
        in.string(),
        in.flag(),
        in.flag(),
        in.flag(),
        in.has(2) && in.flag(),
        in.has(2) && in.flag(),
        in.has(2) ? in.int64() : 0,
        in.has(3) ? in.string() : null,
        in.has(3) ? in.string() : null);
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(new BrokerId(brokerId));
    out.string(brokerUrl);
    out.list(peers);
    out.string(brokerName);
    out.flag(slaveBroker);
    out.flag(masterBroker);
    out.flag(faultTolerantConfiguration);
    if (out.has(2)) {
      out.flag(duplexConnection);
      out.flag(networkConnection);
      out.int64(connectionId);
    }
    if (out.has(3)) {
      out.string(brokerUploadUrl);
      out.string(networkProperties);
    }
  }

  /** Leaves out the network properties, in which a bridge sends its password. */
  @Override
  public String toString() {
    return "BrokerInfo[brokerId=%s, brokerName=%s]".formatted(brokerId, brokerName);
  }
}

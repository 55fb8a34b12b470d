package io.heraldmq.openwire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A broker's durable subscriptions, for a bridge to copy. */
public record BrokerSubscriptionInfo(
    int commandId,
    boolean responseRequired,
    @Nullable String brokerId,
    @Nullable String brokerName,
    List<ConsumerInfo> subscriptions)
    implements Command {
  static BrokerSubscriptionInfo read(StructureReader in) {
    return new BrokerSubscriptionInfo(
        in.int32(),
        in.flag(),
        BrokerId.text(in.nested(BrokerId.class)),
        in.string(),
        in.list(ConsumerInfo.class));
  }

  void write(StructureWriter out) {
    out.header(this);
    out.nested(BrokerId.of(brokerId));
    out.string(brokerName);
    out.list(subscriptions);
  }
}

package io.heraldmq.openwire;

import org.jspecify.annotations.Nullable;

/** Limits how many bridges a bridge consumer's messages and subscriptions may cross. */
public record NetworkBridgeFilter(@Nullable String networkBrokerId, int messageTtl, int consumerTtl)
    implements DataStructure {
  static NetworkBridgeFilter read(StructureReader in) {
    if (in.has(10)) {
      return new NetworkBridgeFilter(
          BrokerId.text(in.cached(BrokerId.class)), in.int32(), in.int32());
    }
    int ttl = in.int32();
    return new NetworkBridgeFilter(BrokerId.text(in.cached(BrokerId.class)), ttl, ttl);
  }

  void write(StructureWriter out) {
    if (out.has(10)) {
      out.cached(BrokerId.of(networkBrokerId));
      out.int32(messageTtl);
      out.int32(consumerTtl);
    } else {
      out.int32(messageTtl);
      out.cached(BrokerId.of(networkBrokerId));
    }
  }
}

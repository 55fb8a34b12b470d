package io.heraldmq.openwire;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/** Closes a consumer or sets its prefetch. */
public record ConsumerControl(
    int commandId,
    boolean responseRequired,
    @Nullable Destination destination,
    boolean close,
    ConsumerId consumerId,
    int prefetch,
    boolean flush,
    boolean start,
    boolean stop)
    implements Command {
  public static ConsumerControl closing(ConsumerId consumerId, Destination destination) {
    return new ConsumerControl(0, false, destination, true, consumerId, 0, false, false, false);
  }

  public static ConsumerControl settingPrefetch(
      ConsumerId consumerId, Destination destination, int prefetch) {
    return new ConsumerControl(
        0, false, destination, false, consumerId, prefetch, false, false, false);
  }

  static ConsumerControl read(StructureReader in) {
    return new ConsumerControl(
        in.int32(),
        in.flag(),
        in.has(6) ? in.nested(Destination.class) : null,
        in.flag(),
        in.required(in.nested(ConsumerId.class), "consumer ID"),
        in.int32(),
        in.has(2) && in.flag(),
        in.has(2) && in.flag(),
        in.has(2) && in.flag());
  }

  void write(StructureWriter out) {
    out.header(this);
    if (out.has(6)) {
      out.nested(destination);
    }
    out.flag(close);
    out.nested(consumerId);
    out.int32(prefetch);
    if (out.has(2)) {
      out.flag(flush);
      out.flag(start);
      out.flag(stop);
    }
  }
}

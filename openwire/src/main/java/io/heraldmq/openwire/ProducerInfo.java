package io.heraldmq.openwire;

import io.heraldmq.message.Destination;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens a producer.
 *
 * @param destination null if each message names its own
 * @param windowSize the bytes that it sends ahead of {@link ProducerAck}s; 0 for no bound
 */
public record ProducerInfo(
    int commandId,
    boolean responseRequired,
    ProducerId producerId,
    @Nullable Destination destination,
    List<String> brokerPath,
    boolean dispatchAsync,
    int windowSize)
    implements Command {
  /** As an advisory shows it. */
  public static ProducerInfo of(ProducerDetails details) {
    return new ProducerInfo(
        0, false, details.id(), details.destination(), List.of(), false, details.windowBytes());
  }

  static ProducerInfo read(StructureReader in) {
    return new ProducerInfo(
        in.int32(),
        in.flag(),
        in.required(in.cached(ProducerId.class), "producer ID"),
        in.cached(Destination.class),
        in.brokerIds(),
        in.has(2) && in.flag(),
        in.has(3) ? in.int32() : 0);
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(producerId);
    out.cached(destination);
    out.brokerIds(brokerPath);
    if (out.has(2)) {
      out.flag(dispatchAsync);
    }
    if (out.has(3)) {
      out.int32(windowSize);
    }
  }
}

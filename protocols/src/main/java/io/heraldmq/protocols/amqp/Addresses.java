package io.heraldmq.protocols.amqp;

import io.heraldmq.message.Destination;
import java.util.Arrays;
import java.util.List;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** Reads addresses. A prefix such as {@code topic://} counts for more than any other hint. */
final class Addresses {
  // The JMS mapping numbers the kinds in this order.
  private static final List<Destination.Kind> KINDS =
      List.of(
          Destination.Kind.QUEUE,
          Destination.Kind.TOPIC,
          Destination.Kind.TEMPORARY_QUEUE,
          Destination.Kind.TEMPORARY_TOPIC);

  private Addresses() {}

  static @Nullable Destination ofTerminus(
      @Nullable String address, Symbol @Nullable [] capabilities) {
    return parse(
        address, namesTopic(capabilities) ? Destination.Kind.TOPIC : Destination.Kind.QUEUE);
  }

  /** The kind is the value of the annotation that goes with this address, if it has one. */
  static @Nullable Destination ofMessage(@Nullable String address, @Nullable Object kind) {
    int index = kind instanceof Number number ? number.intValue() : 0;
    return parse(address, KINDS.get(index >= 0 && index < KINDS.size() ? index : 0));
  }

  static byte kindOf(Destination destination) {
    return (byte) KINDS.indexOf(destination.kind());
  }

  static boolean namesTopic(Symbol @Nullable [] capabilities) {
    return has(capabilities, "topic") || has(capabilities, "temporary-topic");
  }

  static boolean has(Symbol @Nullable [] capabilities, String name) {
    return capabilities != null && Arrays.asList(capabilities).contains(Symbol.valueOf(name));
  }

  private static @Nullable Destination parse(@Nullable String address, Destination.Kind kind) {
    return address == null || address.isBlank() ? null : Destination.parse(address, kind);
  }
}

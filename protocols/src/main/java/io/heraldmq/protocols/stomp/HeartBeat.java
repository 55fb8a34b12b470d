package io.heraldmq.protocols.stomp;

import java.util.Optional;

/** How often a client promises to show life, and wants the broker to. Zero is never. */
public record HeartBeat(int fromClientMillis, int toClientMillis) {
  private static final int SHORTEST_MILLIS = 100;

  /** Reads {@code x,y}, and raises an interval that is shorter than the broker keeps to. */
  public static Optional<HeartBeat> parse(String text) {
    if (!text.matches(" *\\d{1,9} *, *\\d{1,9} *")) {
      return Optional.empty();
    }
    String[] parts = text.split(",", -1);
    return Optional.of(new HeartBeat(interval(parts[0]), interval(parts[1])));
  }

  /** The header of CONNECTED, which is from the broker's side. */
  String answer() {
    return toClientMillis + "," + fromClientMillis;
  }

  private static int interval(String digits) {
    int millis = Integer.parseInt(digits.trim());
    return millis == 0 ? 0 : Math.max(SHORTEST_MILLIS, millis);
  }
}

package io.heraldmq.engine;

import java.util.HashMap;
import java.util.Map;

/**
 * Bounds the heap that messages in doubt take. They cannot be forgotten, so once it is spent the
 * users who have any get no further message over a bridge.
 */
final class DoubtBudget {
  // Each is an object here and a note in the catalog.
  private static final int TRANSFER_BYTES = 384;
  private static final int SERIES_BYTES = 768;
  private static final int BYTES_PER_CHARACTER = 4;

  private final Quota bytes;
  private final Map<String, Long> countsByUser = new HashMap<>();

  DoubtBudget(Quotas quotas) {
    bytes = quotas.ofBytes("notes on messages in doubt", 8);
  }

  boolean stops(Transfer.Route route) {
    return bytes.isSpent() && countsByUser.containsKey(route.userName());
  }

  String describe() {
    return bytes.describe();
  }

  /** The change is 1 for a transfer that falls into doubt, and -1 for one that leaves it. */
  void count(Transfer transfer, int change) {
    Transfer.Series series = transfer.series;
    boolean firstOrLast = series.doubtCount == 0 || series.doubtCount + change == 0;
    series.doubtCount += change;
    bytes.add(change * (TRANSFER_BYTES + (firstOrLast ? bytesOf(series) : 0)));
    countsByUser.merge(
        series.route.userName(), (long) change, (old, more) -> old + more == 0 ? null : old + more);
  }

  private static long bytesOf(Transfer.Series series) {
    Transfer.Route route = series.route;
    long characters =
        (long) route.name().length() + route.brokerId().length() + series.connectionId.length();
    return SERIES_BYTES + BYTES_PER_CHARACTER * characters;
  }
}

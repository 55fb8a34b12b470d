package io.heraldmq.protocols.amqp;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;

/**
 * The heap that one connector's clients keep outside the broker's quotas. When it is spent, the
 * connection that keeps the most is closed.
 */
final class Holdings {
  /** What is remembered of a delivery until its outcome counts. */
  static final int DELIVERY_BYTES = 256;

  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private final Set<Account> accounts = new HashSet<>();
  private long totalBytes;

  /** One connection's part. */
  final class Account {
    private final Wire wire;
    private long bytes;
    private boolean closed;

    Account(Wire wire) {
      this.wire = wire;
      accounts.add(this);
    }

    void add(long change) {
      if (closed) {
        return;
      }
      bytes += change;
      totalBytes += change;
      if (change > 0 && totalBytes > MOST_BYTES) {
        Account largest = Collections.max(accounts, Comparator.comparingLong(each -> each.bytes));
        largest.close();
        Offence offence =
            Offence.overLimit("its unfinished and unsettled messages take too much of the heap");
        if (closed) {
          throw offence;
        }
        largest.wire.fail(offence);
      }
    }

    void close() {
      closed = true;
      accounts.remove(this);
      totalBytes -= bytes;
      bytes = 0;
    }
  }
}

package io.heraldmq.engine;

/** What has passed through one backlog since the broker started. */
final class Counters {
  long enqueued;
  long enqueuedBytes;
  long dispatched;
  long dequeued;
  long expired;

  // From arrival to dispatch.
  long waitedMillis;
  long longestWaitMillis;
  long shortestWaitMillis;

  void onDispatched(long waitMillis) {
    shortestWaitMillis = dispatched++ == 0 ? waitMillis : Math.min(shortestWaitMillis, waitMillis);
    longestWaitMillis = Math.max(longestWaitMillis, waitMillis);
    waitedMillis += waitMillis;
  }

  void reset() {
    enqueued = 0;
    enqueuedBytes = 0;
    dispatched = 0;
    dequeued = 0;
    expired = 0;
    waitedMillis = 0;
    longestWaitMillis = 0;
    shortestWaitMillis = 0;
  }

  void addAll(Counters other) {
    if (other.dispatched > 0) {
      shortestWaitMillis =
          dispatched == 0
              ? other.shortestWaitMillis
              : Math.min(shortestWaitMillis, other.shortestWaitMillis);
    }
    enqueued += other.enqueued;
    enqueuedBytes += other.enqueuedBytes;
    dispatched += other.dispatched;
    dequeued += other.dequeued;
    expired += other.expired;
    waitedMillis += other.waitedMillis;
    longestWaitMillis = Math.max(longestWaitMillis, other.longestWaitMillis);
  }
}

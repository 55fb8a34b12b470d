package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.store.Body;
import io.heraldmq.store.Placement;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where one send goes. It stays valid without the message in memory.
 *
 * @param onceKey see {@link SendOnce}
 */
record Routing(Placement placement, long onceKey, List<Copy> copies) {
  /** The backlogs that take the message at one destination. */
  record Copy(Destination destination, Body body, List<Dispatcher> takers) {
    /** Whether it goes to the journal. */
    boolean isStored() {
      return body.isPersistent() && takers.stream().anyMatch(taker -> taker.backlog.isDurable());
    }
  }

  boolean isStored() {
    return copies.stream().anyMatch(Copy::isStored);
  }

  Stream<Body> bodies() {
    return copies.stream().map(Copy::body).distinct();
  }

  /** For a message that is no client's send, and so no repeat of one. */
  Routing withoutOnceKey() {
    return new Routing(placement, SendOnce.NONE, copies);
  }
}

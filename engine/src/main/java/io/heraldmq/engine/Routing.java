package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.store.Body;
import io.heraldmq.store.Placement;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one send goes. It stays valid without the message in memory.
 *
 * @param message for events; it may lack its body, and is null if there are to be none
 * @param onceKey see {@link SendOnce}
 */
record Routing(@Nullable Message message, Placement placement, long onceKey, List<Copy> copies) {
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

  Routing with(@Nullable Message forEvents, long key) {
    return new Routing(forEvents, placement, key, copies);
  }
}

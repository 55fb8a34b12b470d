package io.heraldmq.cluster.shard;

import io.heraldmq.engine.Ack;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.WireMessageId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One spread consumer's unacknowledged deliveries, in the order that its client got them. It reads
 * a range by the engine's rules: when in doubt, a message stays.
 */
final class Deliveries {
  static final class Delivery {
    final long id;
    final int group;

    /** Its ID as its group gave it. */
    final WireMessageId inGroup;

    final boolean redelivered;

    /** The client withheld it as a duplicate, and its group may or may not have ended it. */
    boolean withheld;

    /** The transaction that acknowledged it last. */
    @Nullable Work work;

    Delivery(long id, int group, WireMessageId inGroup, boolean redelivered) {
      this.id = id;
      this.group = group;
      this.inGroup = inGroup;
      this.redelivered = redelivered;
    }

    /** It may be so in name only: another connection can end an XA branch unseen. */
    boolean isInTransaction() {
      return work != null && !work.isRolledBack();
    }
  }

  /**
   * What an acknowledgement covers.
   *
   * @param range whether each group's open deliveries between these are covered too
   */
  record Covered(List<Delivery> deliveries, boolean range) {}

  private final TreeMap<Long, Delivery> open = new TreeMap<>();
  private final long openedAfter;
  private long receivedUpTo;

  Deliveries(long openedAfter) {
    this.openedAfter = openedAfter;
  }

  static Map<Integer, Delivery> lastOfEachGroup(Collection<Delivery> deliveries) {
    Map<Integer, Delivery> last = new HashMap<>();
    deliveries.forEach(delivery -> last.put(delivery.group, delivery));
    return last;
  }

  void add(long id, int group, WireMessageId inGroup, boolean redelivered) {
    open.put(id, new Delivery(id, group, inGroup, redelivered));
  }

  void remove(Delivery delivery) {
    open.remove(delivery.id);
  }

  /** A view, so clearing it removes them. */
  Collection<Delivery> upTo(long id) {
    return open.headMap(id, true).values();
  }

  /** Those up to this one that the client had not yet reported as received. */
  Collection<Delivery> newlyReceived(WireMessageId last) {
    long from = receivedUpTo;
    if (exactly(last) == null || last.brokerSequenceId() <= from) {
      return List.of();
    }
    receivedUpTo = last.brokerSequenceId();
    return open.subMap(from, false, receivedUpTo, true).values();
  }

  Covered coveredBy(MessageAck ack, Ack.Type type) {
    Delivery last = exactly(ack.lastMessageId());
    WireMessageId first =
        type == Ack.Type.CONSUMED_ONE ? ack.lastMessageId() : ack.firstMessageId();
    if (last == null) {
      return namedOnly(first, ack);
    }
    if (first == null) {
      boolean alone =
          type != Ack.Type.CONSUMED && type != Ack.Type.RETRIED && ack.messageCount() <= 1;
      return new Covered(
          alone
              ? List.of(last)
              : upTo(last.id).stream()
                  .filter(each -> each.id == last.id || !each.isInTransaction())
                  .toList(),
          true);
    }
    long firstId = first.brokerSequenceId();
    if (firstId == last.id) {
      return new Covered(List.of(last), true);
    }
    if (firstId > openedAfter && firstId < last.id) {
      List<Delivery> range = new ArrayList<>(open.subMap(firstId, true, last.id, true).values());
      if (shown(range) > ack.messageCount()) {
        range.removeIf(Delivery::isInTransaction);
      }
      // A client that reorders by priority names ranges with messages that nobody has seen yet.
      if (shown(range) <= ack.messageCount()) {
        return new Covered(range, true);
      }
    }
    return namedOnly(first, ack);
  }

  private static long shown(List<Delivery> range) {
    return range.stream().filter(delivery -> !delivery.withheld).count();
  }

  /** For a range that does not match this connection's deliveries: only its two ends are sure. */
  private Covered namedOnly(@Nullable WireMessageId first, MessageAck ack) {
    List<Delivery> named =
        Stream.of(first, ack.lastMessageId())
            .filter(Objects::nonNull)
            .map(this::ofMessage)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return new Covered(named, false);
  }

  private @Nullable Delivery exactly(WireMessageId id) {
    Delivery delivery = open.get(id.brokerSequenceId());
    return delivery != null
            && delivery.inGroup.id().sequence() == id.id().sequence()
            && delivery.inGroup.id().producer().equals(id.id().producer())
        ? delivery
        : null;
  }

  /** The number may be that of an earlier connection, and then only the message counts. */
  private @Nullable Delivery ofMessage(WireMessageId id) {
    Delivery exact = exactly(id);
    return exact != null
        ? exact
        : open.values().stream()
            .filter(delivery -> delivery.inGroup.id().equals(id.id()))
            .findFirst()
            .orElse(null);
  }
}

package io.heraldmq.cluster.shard;

import io.heraldmq.openwire.ConsumerControl;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.MessagePull;
import io.heraldmq.openwire.RemoveInfo;
import io.heraldmq.openwire.WireMessage;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * A consumer or browser that is attached to every group.
 *
 * <p>Each group gets its whole prefetch. The stock client may stay silent until it has read half of
 * that or more, so with a share it would stall whenever a single shard had the messages.
 */
final class SpreadConsumer {
  /** How long a waiting pull stays with one group. */
  private static final long TURN_MILLIS = 25;

  private static final int NOT_PULLING = -1;

  private final Links links;
  private final ConsumerInfo info;
  private final int groupCount;
  private final Deliveries deliveries;
  private final SplitAcks acks;
  private final BitSet browsed = new BitSet();

  /** Only one group at a time has the pull, so that it yields only one message. */
  private int pulledGroup = NOT_PULLING;

  private int nextGroup;
  private int groupsTried;
  private long pullTimeoutMillis;
  private long pulledNanos;

  SpreadConsumer(Links links, Transactions transactions, ConsumerInfo info, long lastDeliveryId) {
    this.links = links;
    this.info = info;
    groupCount = links.groups.count();
    deliveries = new Deliveries(lastDeliveryId);
    acks = new SplitAcks(links, transactions, info, deliveries);
    // A program that makes a consumer for each receive must not always begin at the same shard.
    nextGroup = ThreadLocalRandom.current().nextInt(groupCount);
  }

  void acknowledge(MessageAck ack) {
    acks.pass(ack);
  }

  void setPrefetch(int prefetch) {
    var control = ConsumerControl.settingPrefetch(info.consumerId(), info.destination(), prefetch);
    links.all().forEach(group -> links.of(group).tell(control));
  }

  void pull(long timeoutMillis) {
    pullTimeoutMillis = timeoutMillis;
    pulledNanos = System.nanoTime();
    groupsTried = 0;
    nextGroup = pulledGroup == NOT_PULLING ? nextGroup : pulledGroup;
    pullFromNext(-1);
  }

  void onDispatch(int group, MessageDispatch dispatch, long deliveryId) {
    WireMessage message = dispatch.message();
    if (message != null) {
      if (group == pulledGroup) {
        pulledGroup = NOT_PULLING;
      }
      deliveries.add(deliveryId, group, message.id(), dispatch.redeliveryCounter() > 0);
      links.toClient(
          new MessageDispatch(
              info.consumerId(),
              message.message().destination(),
              Restated.numbered(message, deliveryId),
              dispatch.redeliveryCounter()));
    } else if (group == pulledGroup) {
      onPullFoundNothing();
    } else if (info.browser() && !browsed.get(group)) {
      browsed.set(group);
      if (browsed.cardinality() == groupCount) {
        sayThereIsNothing();
      }
    }
  }

  /** {@code lastSeen} is the client's number for the last message that the application saw. */
  void close(long lastSeen) {
    var target = new RemoveInfo.Consumer(info.consumerId());
    Map<Integer, Deliveries.Delivery> seen = Deliveries.lastOfEachGroup(deliveries.upTo(lastSeen));
    for (int group = 0; group < groupCount; group++) {
      Deliveries.Delivery last = seen.get(group);
      long number = last == null ? RemoveInfo.NONE_DELIVERED : last.inGroup.brokerSequenceId();
      links
          .of(group)
          .tell(
              new RemoveInfo(0, false, target, lastSeen == RemoveInfo.UNKNOWN ? lastSeen : number));
    }
  }

  private void onPullFoundNothing() {
    long waitedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - pulledNanos);
    if (groupsTried < groupCount) {
      pullFromNext(-1);
    } else if (!info.browser() && (pullTimeoutMillis == 0 || waitedMillis < pullTimeoutMillis)) {
      pullFromNext(TURN_MILLIS);
    } else {
      pulledGroup = NOT_PULLING;
      sayThereIsNothing();
    }
  }

  private void pullFromNext(long timeoutMillis) {
    pulledGroup = nextGroup;
    nextGroup = (nextGroup + 1) % groupCount;
    groupsTried = Math.min(groupsTried + 1, groupCount);
    links
        .of(pulledGroup)
        .tell(new MessagePull(info.consumerId(), info.destination(), timeoutMillis));
  }

  private void sayThereIsNothing() {
    links.toClient(MessageDispatch.empty(info.consumerId(), info.destination()));
  }
}

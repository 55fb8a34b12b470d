package io.heraldmq.cluster.shard;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.openwire.ConsumerControl;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.MessagePull;
import io.heraldmq.openwire.RemoveInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One login's consumers that read from every group. Any other is group 0's business. */
final class Consumers {
  private final Links links;
  private final ShardMap map;
  private final Transactions transactions;
  private final Map<ConsumerId, SpreadConsumer> spread = new HashMap<>();

  /**
   * These consumers' deliveries are numbered anew, far below any number of group 0. A closing
   * session names only its highest, which thus stays exact for its other consumers.
   */
  private long lastDeliveryId = System.currentTimeMillis() << 10;

  Consumers(Links links, ShardMap map, Transactions transactions) {
    this.links = links;
    this.map = map;
    this.transactions = transactions;
  }

  void add(ConsumerInfo info) {
    boolean durable = info.destination().isTopic() && info.subscriptionName() != null;
    Destination elsewhere = durable ? null : map.partElsewhere(info.destination());
    if (elsewhere == null) {
      links.of(0).tell(info);
      return;
    }
    ConsumerId id = info.consumerId();
    spread.putIfAbsent(id, new SpreadConsumer(links, transactions, info, lastDeliveryId));
    links.askEach(
        links.all(),
        (group, commandId) ->
            Restated.consumer(commandId, info, group == 0 ? info.destination() : elsewhere),
        replies -> {
          if (!replies.succeeded()) {
            close(id, RemoveInfo.NONE_DELIVERED);
          }
          links.answer(info, replies.outcome());
        });
  }

  /** Closes those that the removal covers, since each group needs a last delivery of its own. */
  void remove(RemoveInfo info) {
    long lastSeen = info.lastDeliveredSequenceId();
    if (info.target() instanceof RemoveInfo.Consumer consumer) {
      close(consumer.id(), lastSeen);
    } else if (!(info.target() instanceof RemoveInfo.Producer)) {
      for (ConsumerId id : List.copyOf(spread.keySet())) {
        if (!(info.target() instanceof RemoveInfo.Session session)
            || session.id().number() == id.session()) {
          close(id, lastSeen);
        }
      }
    }
  }

  void acknowledge(MessageAck ack) {
    SpreadConsumer consumer = spread.get(ack.consumerId());
    if (consumer != null) {
      consumer.acknowledge(ack);
    } else {
      transactions.use(ack.transactionId(), 0);
      links.of(0).tell(ack);
    }
  }

  void pull(MessagePull pull) {
    SpreadConsumer consumer = spread.get(pull.consumerId());
    if (consumer != null) {
      consumer.pull(pull.timeoutMillis());
      links.answer(pull, Replies.SUCCESS);
    } else {
      links.of(0).tell(pull);
    }
  }

  void setPrefetch(ConsumerControl control) {
    SpreadConsumer consumer = spread.get(control.consumerId());
    if (consumer != null) {
      consumer.setPrefetch(control.prefetch());
      links.answer(control, Replies.SUCCESS);
    } else {
      links.of(0).tell(control);
    }
  }

  void onDispatch(int group, MessageDispatch dispatch) {
    SpreadConsumer consumer = spread.get(dispatch.consumerId());
    if (consumer != null) {
      consumer.onDispatch(group, dispatch, ++lastDeliveryId);
    } else if (group == 0) {
      links.toClient(dispatch);
    }
  }

  /**
   * A group has closed a consumer, which its client then removes, or has made it one that pulls.
   */
  void onControl(ConsumerControl control) {
    SpreadConsumer consumer = spread.get(control.consumerId());
    if (consumer != null && !control.close()) {
      consumer.setPrefetch(control.prefetch());
    }
    links.toClient(control);
  }

  private void close(ConsumerId id, long lastSeen) {
    SpreadConsumer consumer = spread.remove(id);
    if (consumer != null) {
      consumer.close(lastSeen);
    }
  }
}

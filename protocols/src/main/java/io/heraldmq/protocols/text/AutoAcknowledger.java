package io.heraldmq.protocols.text;

import io.heraldmq.engine.Ack;
import io.heraldmq.engine.Client;
import io.heraldmq.engine.Delivery;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Reply;
import io.netty.channel.ChannelFuture;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Acknowledges for a client that never does: a turn's deliveries, once its socket has them. */
public final class AutoAcknowledger {
  private final Client client;
  private final ThrottledPeer peer;
  private final EngineLoop loop;
  private final Map<ConsumerId, Ack> latest = new HashMap<>();

  public AutoAcknowledger(Client client, ThrottledPeer peer, EngineLoop loop) {
    this.client = client;
    this.peer = peer;
    this.loop = loop;
  }

  public void onWritten(Delivery delivery) {
    if (latest.isEmpty()) {
      loop.execute(this::catchUp);
    }
    ConsumerId consumer = delivery.consumer().id();
    var last = new Ack.Ref(delivery.id(), delivery.message().id());
    latest.put(consumer, new Ack(consumer, Ack.Type.CONSUMED, null, last, 1, null, null));
  }

  /** Call it before a consumer closes. What the socket has not taken by then stays unconsumed. */
  public void catchUp() {
    List<Ack> acks = List.copyOf(latest.values());
    latest.clear();
    if (acks.isEmpty() || peer.endReason() != null) {
      return;
    }
    ChannelFuture sent = peer.whenSent();
    if (sent.isSuccess()) {
      acknowledge(acks);
      return;
    }
    sent.addListener(
        outcome -> {
          if (outcome.isSuccess()) {
            // Not at once, since the flush may be the engine's.
            loop.execute(() -> acknowledge(acks));
          }
        });
  }

  private void acknowledge(List<Ack> acks) {
    acks.forEach(ack -> client.perform(Reply.UNHEARD, () -> client.acknowledge(ack)));
  }
}

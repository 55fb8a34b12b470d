package io.heraldmq.protocols.text;

import io.heraldmq.engine.Ack;
import io.heraldmq.engine.Client;
import io.heraldmq.engine.Delivery;
import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.SocketPeer;
import java.util.HashMap;
import java.util.Map;

/** Acknowledges for a client that never does: once a turn, for all that went to its socket. */
public final class AutoAcknowledger implements Receipt {
  private final Client client;
  private final SocketPeer peer;
  private final EngineLoop loop;
  private final Map<ConsumerId, Ack.Ref> latest = new HashMap<>();

  public AutoAcknowledger(Client client, SocketPeer peer, EngineLoop loop) {
    this.client = client;
    this.peer = peer;
    this.loop = loop;
  }

  public void onWritten(Delivery delivery) {
    if (latest.isEmpty()) {
      loop.execute(this::catchUp);
    }
    latest.put(delivery.consumer().id(), new Ack.Ref(delivery.id(), delivery.message().id()));
  }

  /** Call it before a consumer closes. If the socket has failed, the messages stay. */
  public void catchUp() {
    if (peer.endReason() == null && peer.channel().isActive()) {
      latest.forEach(
          (consumer, last) -> {
            var ack = new Ack(consumer, Ack.Type.CONSUMED, null, last, 1, null, null);
            client.perform(this, () -> client.acknowledge(ack));
          });
    }
    latest.clear();
  }

  @Override
  public Wish wish() {
    return Wish.NONE;
  }

  @Override
  public void confirm() {}

  /** Only a client that has ended meanwhile is refused, and it asked for nothing. */
  @Override
  public void refuse(Refusal refusal) {}
}

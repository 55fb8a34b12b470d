package io.heraldmq.protocols.web;

import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** Lends senders to requests, so that a send costs no new connection. Engine thread only. */
@SuppressWarnings("FutureReturnValueIgnored") // The caller hears of every failure.
final class Senders {
  private static final int MOST_IDLE = 64;
  private static final long IDLE_MILLIS = 30_000;
  private static final String UNUSED = "it was no longer used";

  private final Gateway gateway;
  private final Deque<Sender> idle = new ArrayDeque<>();

  Senders(Gateway gateway) {
    this.gateway = gateway;
  }

  /** If the client leaves while the send waits for space, the send is dropped. */
  CompletableFuture<MessageId> send(Exchange exchange, Message draft) {
    Sender sender;
    try {
      sender = borrow(exchange.request());
    } catch (Refusal refusal) {
      return CompletableFuture.failedFuture(WebPeer.errorFor(refusal));
    }
    CompletableFuture<MessageId> sent = sender.send(draft);
    // Not at once, since the engine is in the midst of answering.
    sent.whenCompleteAsync((id, refusal) -> takeBack(sender), gateway.loop());
    exchange
        .ended()
        .thenRunAsync(
            () -> {
              if (!sent.isDone()) {
                sender.close("its HTTP client left");
              }
            },
            gateway.loop());
    return sent;
  }

  void sweep() {
    while (!idle.isEmpty() && idle.getLast().idleMillis() > IDLE_MILLIS) {
      idle.removeLast().close(UNUSED);
    }
  }

  private Sender borrow(Request request) throws Refusal {
    for (Sender sender : idle) {
      if (sender.identity.equals(request.identity()) && !sender.client.hasEnded()) {
        idle.remove(sender);
        return sender;
      }
    }
    return new Sender(gateway, request);
  }

  private void takeBack(Sender sender) {
    sender.touch();
    idle.addFirst(sender);
    if (idle.size() > MOST_IDLE) {
      idle.removeLast().close(UNUSED);
    }
  }
}

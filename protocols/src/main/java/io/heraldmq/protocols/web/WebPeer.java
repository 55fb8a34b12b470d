package io.heraldmq.protocols.web;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Peer;
import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Reply;
import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Request;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A connection to the engine that has no socket, and outlasts requests. Engine thread only. */
abstract class WebPeer implements Peer {
  final Client client;
  private long usedNanos = System.nanoTime();

  WebPeer(Gateway gateway, Request first) throws Refusal {
    String id = Gateway.newConnectionId();
    var details = new ConnectionDetails(id, id, first.identity().name(), first.peer(), false);
    client = gateway.engine().connect(details, first.identity(), this);
  }

  @Override
  public final void verify(Runnable then) {
    then.run();
  }

  final String id() {
    return client.details().connectionId();
  }

  final void touch() {
    usedNanos = System.nanoTime();
  }

  final long idleMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - usedNanos);
  }

  /** Completes the future once the request is durable, or fails it with an HttpError. */
  static Receipt receiptFor(CompletableFuture<Void> outcome) {
    return new Reply(
        Receipt.Wish.REPLY,
        () -> outcome.complete(null),
        refusal -> outcome.completeExceptionally(errorFor(refusal)));
  }

  static HttpError errorFor(Refusal refusal) {
    int status =
        switch (refusal.kind()) {
          case FORBIDDEN -> 403;
          case NO_SUCH_DESTINATION -> 404;
          case NO_SPACE, OUT_OF_ORDER -> 503;
          default -> 400;
        };
    return new HttpError(status, String.valueOf(refusal.getMessage()));
  }

  static HttpError ended() {
    return new HttpError(503, "The broker has ended this client; try again");
  }
}

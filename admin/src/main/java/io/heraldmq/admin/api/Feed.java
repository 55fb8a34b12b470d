package io.heraldmq.admin.api;

import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.Response;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An answer that is written piece by piece. It holds no thread while the client catches up. */
abstract class Feed {
  private final Exchange exchange;
  private final Executor workers;

  Feed(Exchange exchange, Executor workers) {
    this.exchange = exchange;
    this.workers = workers;
  }

  /** Null at the end. It may be empty. */
  abstract byte @Nullable [] nextPiece();

  /** How long to rest before the next piece. */
  long restMillis() {
    return 0;
  }

  final void begin(String contentType) {
    continueAfter(exchange.begin(Response.empty(200).header("Content-Type", contentType)));
  }

  private void step() {
    byte[] piece = nextPiece();
    if (piece == null) {
      var unused = exchange.end();
    } else if (piece.length > 0) {
      continueAfter(exchange.send(piece));
    } else if (!exchange.ended().toCompletableFuture().isDone()) {
      continueAfter(CompletableFuture.completedFuture(true));
    }
  }

  /** A failure breaks the answer off, so that the client cannot take it for whole. */
  private void continueAfter(CompletableFuture<?> written) {
    long restMillis = restMillis();
    var unused =
        written
            .thenCompose(
                done ->
                    new CompletableFuture<Boolean>()
                        .completeOnTimeout(true, restMillis, TimeUnit.MILLISECONDS))
            .thenRunAsync(this::step, workers)
            .whenComplete(
                (done, failure) -> {
                  if (failure != null) {
                    exchange.fail(failure);
                  }
                });
  }
}

package io.heraldmq.protocols.web;

import io.heraldmq.engine.config.Grants;
import io.heraldmq.message.Destination;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.Handler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Puts a blob under the grants of the queue that is named as its folder. The stock client names a
 * blob for its message's ID, which others can guess.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failure ends the exchange.
record BlobRights(Gateway gateway, Desk desk, Executor workers) {
  Handler require(Grants.Right right, Handler handler) {
    return exchange -> {
      String path = "fileserver/" + exchange.request().pathValue("*");
      Destination folder =
          Destination.queue(path.substring(0, path.lastIndexOf('/')).replace('/', '.'));
      var allowed = new CompletableFuture<Exchange>();
      allowed
          .thenAcceptAsync(same -> handle(handler, same), workers)
          .exceptionally(
              cause -> {
                exchange.fail(cause);
                return null;
              });
      desk.submit(
          exchange,
          () -> {
            gateway.engine().checkRight(exchange.request().identity(), right, folder);
            allowed.complete(exchange);
          });
    };
  }

  private static void handle(Handler handler, Exchange exchange) {
    try {
      handler.handle(exchange);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

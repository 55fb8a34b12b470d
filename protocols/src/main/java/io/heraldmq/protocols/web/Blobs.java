package io.heraldmq.protocols.web;

import io.heraldmq.protocols.http.BodySink;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Response;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.LoggerFactory;

/** The handlers of {@code /fileserver}. A transfer has one piece in memory at a time. */
@SuppressWarnings("FutureReturnValueIgnored") // A failure ends the exchange, which cleans up.
final class Blobs {
  private static final int PIECE_BYTES = 64 << 10;

  private final BlobFolder folder;
  private final Executor workers;

  Blobs(BlobFolder folder, Executor workers) {
    this.folder = folder;
    this.workers = workers;
  }

  void put(Exchange exchange) throws IOException {
    long announced = exchange.request().header("Content-Length").map(Long::valueOf).orElse(0L);
    BlobFolder.Upload upload = folder.create(nameOf(exchange), announced);
    closeAtEnd(exchange, upload::discard);
    exchange.receive(
        new BodySink() {
          @Override
          public void accept(byte[] piece) throws IOException {
            upload.append(piece);
          }

          @Override
          public void end() throws IOException {
            upload.finish();
            exchange.respond(Response.empty(201));
          }
        });
  }

  void get(Exchange exchange) throws IOException {
    FileChannel file = folder.open(nameOf(exchange));
    closeAtEnd(exchange, file);
    Response head =
        Response.empty(200)
            .header("Content-Type", "application/octet-stream")
            .header("Content-Disposition", "attachment")
            .header("Content-Length", Long.toString(file.size()));
    sendOn(exchange.begin(head), exchange, file);
  }

  void delete(Exchange exchange) throws IOException {
    folder.delete(nameOf(exchange));
    exchange.respond(Response.empty(204));
  }

  private void sendOn(CompletableFuture<Void> written, Exchange exchange, FileChannel file) {
    written
        .thenRunAsync(() -> sendPiece(exchange, file), workers)
        .exceptionally(
            cause -> {
              exchange.fail(cause);
              return null;
            });
  }

  private void sendPiece(Exchange exchange, FileChannel file) {
    var piece = new byte[PIECE_BYTES];
    try {
      int length = file.read(ByteBuffer.wrap(piece));
      if (length < 0) {
        exchange.end();
      } else {
        sendOn(exchange.send(Arrays.copyOf(piece, length)), exchange, file);
      }
    } catch (IOException e) {
      exchange.fail(e);
    }
  }

  private void closeAtEnd(Exchange exchange, Closeable resource) {
    Runnable close =
        () -> {
          try {
            resource.close();
          } catch (IOException e) {
            LoggerFactory.getLogger(Blobs.class).warn("Could not tidy a blob: {}", e.toString());
          }
        };
    exchange
        .ended()
        .thenRunAsync(close, workers)
        .exceptionally(
            workersBusy -> {
              close.run();
              return null;
            });
  }

  private static String nameOf(Exchange exchange) {
    String name = exchange.request().pathValue("*");
    if (name.isEmpty()) {
      throw new HttpError(404, "A blob needs a name");
    }
    return name;
  }
}

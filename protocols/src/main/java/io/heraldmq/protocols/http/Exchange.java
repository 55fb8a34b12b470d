package io.heraldmq.protocols.http;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * One request and its answer. Any thread may use it, and no method blocks or throws. Its futures
 * complete on the port's own thread, so what follows them must not block. They fail if the bytes
 * could not be written.
 */
public final class Exchange {
  private final HttpConnection connection;
  private final Request request;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  Exchange(HttpConnection connection, Request request) {
    this.connection = connection;
    this.request = request;
  }

  public Request request() {
    return request;
  }

  /** Only the first answer counts. */
  public CompletableFuture<Void> respond(Response response) {
    return connection.step(this, () -> connection.writeWhole(response));
  }

  /** Answers with the status of an {@link HttpError}, and for any other cause with a 500. */
  public void fail(Throwable cause) {
    var unused = connection.step(this, () -> connection.writeFailure(cause));
  }

  /**
   * Sends the status and headers of an answer whose body follows by {@link #send}. It is chunked
   * unless the headers give its length.
   */
  public CompletableFuture<Void> begin(Response head) {
    return connection.step(this, () -> connection.writeHead(head));
  }

  /** Wait for each piece before sending the next: that is what holds back a fast source. */
  public CompletableFuture<Void> send(byte[] piece) {
    return connection.step(
        this, () -> connection.writePiece(new DefaultHttpContent(Unpooled.wrappedBuffer(piece))));
  }

  /** Ends the body that {@link #begin} announced. */
  public CompletableFuture<Void> end() {
    return connection.step(this, connection::writeEnd);
  }

  /** On a route with a streaming body, starts to read it. */
  public void receive(BodySink sink) {
    var unused = connection.step(this, () -> connection.receive(sink));
  }

  /** Completes once the answer is written or the client has gone, whichever is first. */
  public CompletionStage<Void> ended() {
    return ended;
  }

  void markEnded() {
    ended.complete(null);
  }
}

package io.heraldmq.conformance.web;

import static io.heraldmq.conformance.web.WebBroker.PATIENCE_MILLIS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** The JDK's WebSocket, with what it receives as text: binary messages are read as Latin-1. */
final class SocketClient implements WebSocket.Listener, AutoCloseable {
  final WebSocket socket;
  private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
  private final StringBuilder parts = new StringBuilder();

  SocketClient(WebSocket.Builder builder, URI url) {
    socket = builder.buildAsync(url, this).join();
  }

  void sendText(String text) {
    socket.sendText(text, true).join();
  }

  void sendBytes(String latin1) {
    socket.sendBinary(ISO_8859_1.encode(latin1), true).join();
  }

  /** Begins with the kind of message: text, binary, pong or close. */
  String next() throws InterruptedException {
    String message = received.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertNotNull(message, "Nothing arrived");
    return message;
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    return add(from, "text ", part, last);
  }

  @Override
  public CompletionStage<?> onBinary(WebSocket from, ByteBuffer part, boolean last) {
    return add(from, "binary ", ISO_8859_1.decode(part), last);
  }

  @Override
  public CompletionStage<?> onPong(WebSocket from, ByteBuffer payload) {
    return add(from, "pong ", ISO_8859_1.decode(payload), true);
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    return add(from, "close ", "" + status, true);
  }

  @Override
  public void close() {
    socket.abort();
  }

  private CompletionStage<?> add(WebSocket from, String kind, CharSequence part, boolean last) {
    parts.append(part);
    if (last) {
      received.add(kind + parts);
      parts.setLength(0);
    }
    from.request(1);
    return null;
  }
}

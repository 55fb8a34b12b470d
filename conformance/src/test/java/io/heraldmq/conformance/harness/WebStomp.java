package io.heraldmq.conformance.harness;

import static io.heraldmq.conformance.harness.Scenarios.PATIENCE_MILLIS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** A STOMP client on the JDK's WebSocket, which reads its socket only while it expects a frame. */
public final class WebStomp implements WebSocket.Listener, AutoCloseable {
  private final BlockingQueue<String> frames = new LinkedBlockingQueue<>();
  private final StringBuilder parts = new StringBuilder();
  private final WebSocket socket;

  public WebStomp(HttpClient http, String url) throws InterruptedException {
    socket = http.newWebSocketBuilder().buildAsync(URI.create(url), this).join();
    assertThat(ask("CONNECT\naccept-version:1.2\n\n\0")).startsWith("CONNECTED");
  }

  public void subscribe(String destination) throws InterruptedException {
    assertThat(ask("SUBSCRIBE\ndestination:%s\nid:1\nreceipt:r\n\n\0".formatted(destination)))
        .startsWith("RECEIPT");
  }

  public void send(String destination, byte[] body) throws InterruptedException {
    String head =
        "SEND\ndestination:%s\nreceipt:r\ncontent-length:%d\n\n"
            .formatted(destination, body.length);
    assertThat(ask(head + new String(body, ISO_8859_1) + "\0")).startsWith("RECEIPT");
  }

  public void expect(byte[] body) throws InterruptedException {
    String frame = next();
    assertThat(frame.lines().findFirst()).hasValue("MESSAGE");
    byte[] received =
        frame.substring(frame.indexOf("\n\n") + 2, frame.lastIndexOf('\0')).getBytes(ISO_8859_1);
    assertThat(Arrays.mismatch(received, body)).as("the first wrong byte").isEqualTo(-1);
  }

  @Override
  public void onOpen(WebSocket opened) {}

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    parts.append(part);
    if (last) {
      frames.add(parts.toString());
      parts.setLength(0);
      parts.trimToSize();
    } else {
      from.request(1);
    }
    return null;
  }

  @Override
  public CompletionStage<?> onBinary(WebSocket from, ByteBuffer part, boolean last) {
    byte[] bytes = new byte[part.remaining()];
    part.get(bytes);
    return onText(from, new String(bytes, ISO_8859_1), last);
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    frames.add("The socket was closed with " + status);
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    frames.add("The socket failed with " + error);
  }

  @Override
  public void close() {
    socket.abort();
  }

  private String ask(String frame) throws InterruptedException {
    socket.sendBinary(ByteBuffer.wrap(frame.getBytes(ISO_8859_1)), true).join();
    return next();
  }

  private String next() throws InterruptedException {
    socket.request(1);
    String frame = frames.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertThat(frame).as("the next frame").isNotNull();
    return frame;
  }
}

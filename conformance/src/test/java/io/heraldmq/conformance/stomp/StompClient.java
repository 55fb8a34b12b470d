package io.heraldmq.conformance.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.heraldmq.conformance.harness.Scenarios;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** STOMP over a bare socket. Headers are given as the lines to write, such as "ack:client". */
public final class StompClient implements AutoCloseable {
  private static final int PATIENCE_SECONDS = Scenarios.PATIENCE_MILLIS / 1_000;

  private final Socket socket;
  private final BlockingQueue<Frame> messages = new LinkedBlockingQueue<>();
  private final BlockingQueue<Frame> replies = new LinkedBlockingQueue<>();
  private final Semaphore bareNewlines = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);
  private int receipts;

  public StompClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    var reader = new Thread(this::readFrames, "stomp-reader");
    reader.setDaemon(true);
    reader.start();
  }

  void writeRaw(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  void write(String command, byte[] body, String... headers) throws IOException {
    var frame = new ByteArrayOutputStream();
    frame.write((command + "\n").getBytes(UTF_8));
    for (String header : headers) {
      frame.write((header + "\n").getBytes(UTF_8));
    }
    frame.write('\n');
    frame.write(body);
    frame.write(0);
    frame.writeTo(socket.getOutputStream());
  }

  /** Writes a frame without a body and returns the next frame that is not a MESSAGE. */
  public Frame ask(String command, String... headers) throws Exception {
    write(command, new byte[0], headers);
    return reply();
  }

  /** Writes a frame that asks for a receipt, and waits for that receipt. */
  public void confirm(String command, byte[] body, String... headers) throws Exception {
    String id = "r" + ++receipts;
    write(command, body, with(headers, "receipt:" + id));
    Frame reply = reply();
    assertEquals("RECEIPT", reply.command(), reply::toString);
    assertEquals(id, reply.header("receipt-id"));
  }

  void confirm(String command, String... headers) throws Exception {
    confirm(command, new byte[0], headers);
  }

  void send(String destination, String text, String... headers) throws Exception {
    confirm("SEND", text.getBytes(UTF_8), with(headers, "destination:" + destination));
  }

  public void subscribe(String id, String destination, String... headers) throws Exception {
    confirm("SUBSCRIBE", with(headers, "id:" + id, "destination:" + destination));
  }

  /** Acknowledges as STOMP 1.2 does. */
  void ack(Frame message, String... headers) throws Exception {
    confirm("ACK", with(headers, "id:" + message.header("ack")));
  }

  void disconnect() throws Exception {
    confirm("DISCONNECT");
    close();
  }

  Frame reply() throws InterruptedException {
    Frame reply = replies.poll(PATIENCE_SECONDS, SECONDS);
    assertNotNull(reply, "The broker did not answer");
    return reply;
  }

  public Frame message() throws InterruptedException {
    Frame message = messages.poll(PATIENCE_SECONDS, SECONDS);
    assertNotNull(message, () -> "No MESSAGE came; other frames: " + replies);
    return message;
  }

  List<Frame> messages(int count) throws InterruptedException {
    List<Frame> frames = new ArrayList<>();
    while (frames.size() < count) {
      frames.add(message());
    }
    return frames;
  }

  /** Asserts that these bodies arrive in this order, and then nothing. */
  void expectOnly(String... bodies) throws InterruptedException {
    assertEquals(List.of(bodies), messages(bodies.length).stream().map(Frame::text).toList());
    expectNoMessage();
  }

  void expectNoMessage() throws InterruptedException {
    assertNull(messages.poll(200, MILLISECONDS));
  }

  boolean receivesNewlines(int count) throws InterruptedException {
    return bareNewlines.tryAcquire(count, PATIENCE_SECONDS, SECONDS);
  }

  boolean isClosedByBroker() throws InterruptedException {
    return closed.await(PATIENCE_SECONDS, SECONDS);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  static String[] with(String[] headers, String... more) {
    List<String> all = new ArrayList<>(List.of(headers));
    all.addAll(List.of(more));
    return all.toArray(String[]::new);
  }

  private void readFrames() {
    try {
      var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      while (!socket.isClosed()) {
        String command = readLine(in);
        if (command.isEmpty()) {
          bareNewlines.release();
        } else {
          (command.equals("MESSAGE") ? messages : replies).add(readFrame(command, in));
        }
      }
    } catch (IOException endOfStream) {
      closed.countDown();
    }
  }

  private static Frame readFrame(String command, DataInputStream in) throws IOException {
    var headers = new LinkedHashMap<String, String>();
    for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
      String[] parts = line.split(":", 2);
      headers.putIfAbsent(parts[0], parts[1]);
    }
    var body = new ByteArrayOutputStream();
    body.write(in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0"))));
    body.write(readUntil(0, in));
    return new Frame(command, headers, body.toByteArray());
  }

  private static String readLine(DataInputStream in) throws IOException {
    return new String(readUntil('\n', in), UTF_8);
  }

  private static byte[] readUntil(int end, DataInputStream in) throws IOException {
    var bytes = new ByteArrayOutputStream();
    for (int next = in.readUnsignedByte(); next != end; next = in.readUnsignedByte()) {
      bytes.write(next);
    }
    return bytes.toByteArray();
  }
}

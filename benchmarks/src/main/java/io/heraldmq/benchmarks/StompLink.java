package io.heraldmq.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;

/** A STOMP 1.2 connection that costs little. One thread may write while another reads. */
final class StompLink {
  private static final int BUFFER_BYTES = 64 << 10;

  private final InputStream in;
  private final OutputStream out;
  private final ByteBuffer unread = ByteBuffer.allocate(BUFFER_BYTES).limit(0);

  StompLink(InetSocketAddress address) throws IOException {
    var socket = new Socket(address.getAddress(), address.getPort());
    socket.setTcpNoDelay(true);
    in = socket.getInputStream();
    out = new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES);
    write("CONNECT\naccept-version:1.2\nhost:localhost\n");
    flush();
    read("CONNECTED");
  }

  /** The head is the command and the headers, each with its newline. */
  void write(String head, byte... body) throws IOException {
    out.write(head.getBytes(US_ASCII));
    out.write('\n');
    out.write(body);
    out.write(0);
  }

  void flush() throws IOException {
    out.flush();
  }

  /** Fills the body, and returns the head. The frame must have this command and body length. */
  String read(String command, byte... body) throws IOException {
    var head = new StringBuilder();
    for (int next = readByte(); !endsHead(head, next); next = readByte()) {
      if (next != '\n' || !head.isEmpty()) {
        head.append((char) next);
      }
    }
    if (head.indexOf(command + "\n") != 0) {
      throw new FailedCheck("in place of " + command + " came " + head);
    }
    for (int at = 0; at < body.length; ) {
      int length = Math.min(body.length - at, fill());
      unread.get(body, at, length);
      at += length;
    }
    if (readByte() != 0) {
      throw new FailedCheck("a wrong body came");
    }
    return head.toString();
  }

  static String header(String head, String name) {
    int at = head.indexOf("\n" + name + ":");
    if (at < 0) {
      throw new FailedCheck("no " + name + " in " + head);
    }
    return head.substring(at + name.length() + 2, head.indexOf('\n', at + 1));
  }

  private static boolean endsHead(StringBuilder head, int next) {
    return next == '\n' && !head.isEmpty() && head.charAt(head.length() - 1) == '\n';
  }

  private int readByte() throws IOException {
    fill();
    return unread.get();
  }

  private int fill() throws IOException {
    if (!unread.hasRemaining()) {
      int count = in.read(unread.array());
      if (count < 0) {
        throw new EOFException("the broker closed a STOMP connection");
      }
      unread.position(0).limit(count);
    }
    return unread.remaining();
  }
}

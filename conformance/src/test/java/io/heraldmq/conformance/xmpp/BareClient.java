package io.heraldmq.conformance.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Scenarios;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Base64;
import javax.net.ssl.SSLContext;

/** XMPP over a bare socket, for what no real client would send. */
final class BareClient implements AutoCloseable {
  static final String STREAM =
      "<?xml version='1.0'?><stream:stream to='localhost' version='1.0' xmlns='jabber:client'"
          + " xmlns:stream='http://etherx.jabber.org/streams'>";

  private Socket socket;

  BareClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(Scenarios.PATIENCE_MILLIS);
  }

  static String plain(String user, String password) {
    return "<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>%s</auth>"
        .formatted(
            Base64.getEncoder().encodeToString(("\0" + user + "\0" + password).getBytes(UTF_8)));
  }

  void startTls(SSLContext context) throws IOException {
    socket = context.getSocketFactory().createSocket(socket, "localhost", socket.getPort(), true);
  }

  void write(String xml) throws IOException {
    socket.getOutputStream().write(xml.getBytes(UTF_8));
  }

  void trickle(String xml) throws IOException {
    for (byte next : xml.getBytes(UTF_8)) {
      socket.getOutputStream().write(next);
    }
  }

  String readUntil(String end) throws IOException {
    var read = new ByteArrayOutputStream();
    while (!read.toString(UTF_8).endsWith(end)) {
      int next = socket.getInputStream().read();
      assertTrue(next >= 0, () -> "The broker closed the socket after: " + read.toString(UTF_8));
      read.write(next);
    }
    return read.toString(UTF_8);
  }

  String readToEnd() throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

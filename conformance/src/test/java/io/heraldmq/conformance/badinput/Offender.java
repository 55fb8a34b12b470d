package io.heraldmq.conformance.badinput;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionError;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.Response;
import org.apache.activemq.command.SessionInfo;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.OpenWireFormatFactory;
import org.apache.activemq.util.ByteSequence;

/** OpenWire over a bare socket, loose and uncached, so that frames are easy to spoil. */
final class Offender implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  final ConnectionInfo connection = new ConnectionInfo(new ConnectionId("ID:" + UUID.randomUUID()));
  private final SessionInfo session = new SessionInfo(connection, 1);
  private final ProducerInfo producer = new ProducerInfo(session, 1);
  private final Socket socket;
  private final DataInputStream in;
  private OpenWireFormat format;
  private int lastId;

  Offender(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** What this side offers in its handshake: no keep-alives and no limit on frames. */
  static OpenWireFormatFactory plainOffer() {
    var offer = new OpenWireFormatFactory();
    offer.setTightEncodingEnabled(false);
    offer.setCacheEnabled(false);
    offer.setStackTraceEnabled(false);
    offer.setMaxInactivityDuration(0);
    return offer;
  }

  /** Shakes hands and opens a connection, a session and a producer, all correctly. */
  Offender logIn(OpenWireFormatFactory offer) throws IOException {
    format = (OpenWireFormat) offer.createWireFormat();
    write(encode(format.getPreferedWireFormatInfo()));
    format.renegotiateWireFormat((WireFormatInfo) await(Command::isWireFormatInfo));
    connection.setClientId(connection.getConnectionId().getValue());
    confirm(connection);
    confirm(session);
    confirm(producer);
    return this;
  }

  ActiveMQTextMessage message(ActiveMQDestination destination, String text) throws Exception {
    var message = new ActiveMQTextMessage();
    message.setProducerId(producer.getProducerId());
    message.setMessageId(new MessageId(producer, ++lastId));
    message.setDestination(destination);
    message.setPersistent(true);
    message.setText(text);
    return message;
  }

  ConsumerInfo consumer(ActiveMQDestination destination) {
    var consumer = new ConsumerInfo(session, ++lastId);
    consumer.setDestination(destination);
    consumer.setPrefetchSize(10_000);
    consumer.setDispatchAsync(true);
    return consumer;
  }

  /** The whole frame, length included. */
  byte[] encode(Command command) throws IOException {
    ByteSequence frame = format.marshal(command);
    return Arrays.copyOfRange(frame.data, frame.offset, frame.offset + frame.length);
  }

  /** Puts the right length before a type byte and its fields. */
  static byte[] frame(byte[] content) {
    return ByteBuffer.allocate(4 + content.length).putInt(content.length).put(content).array();
  }

  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** This side's address, as a log line names it. */
  String address() {
    return "tcp://127.0.0.1:" + socket.getLocalPort();
  }

  void shutdownOutput() throws IOException {
    socket.shutdownOutput();
  }

  void confirm(Command command) throws IOException {
    request(command);
    assertEquals(Response.class, await(Command::isResponse).getClass());
  }

  /** Whether the broker answers this command with an error or by closing the socket. */
  boolean isRefused(Command command) throws IOException {
    try {
      request(command);
      Command answer = await(next -> next.isResponse() || next instanceof ConnectionError);
      return !(answer instanceof Response response) || response.isException();
    } catch (SocketTimeoutException noAnswer) {
      throw noAnswer;
    } catch (IOException closed) {
      return true;
    }
  }

  /** Subscribes, and returns the first message that the broker pushes. */
  MessageDispatch take(ActiveMQDestination destination) throws IOException {
    write(encode(consumer(destination)));
    return assertInstanceOf(MessageDispatch.class, await(Command::isMessageDispatch));
  }

  /** Reads until the broker has answered all so far. False if it has ended this connection. */
  boolean catchUp(List<MessageDispatch> dispatches) throws IOException {
    request(session);
    socket.setSoTimeout((int) PATIENCE.toMillis());
    for (int read = 0; read < 100_000; read++) {
      Object next = readOrSkip();
      if (next instanceof MessageDispatch dispatch && dispatch.getMessage() != null) {
        dispatches.add(dispatch);
      } else if (next instanceof Response response && response.getCorrelationId() == lastId) {
        return !response.isException();
      }
    }
    throw new AssertionError("The broker sends without end, but does not answer");
  }

  boolean isClosedByBroker() throws IOException {
    return isClosedWithin(PATIENCE);
  }

  boolean isClosedWithin(Duration patience) throws IOException {
    long deadline = System.nanoTime() + patience.toNanos();
    socket.setSoTimeout((int) patience.toMillis());
    try {
      byte[] ignored = new byte[65_536];
      while (System.nanoTime() < deadline) {
        if (in.read(ignored) < 0) {
          return true;
        }
      }
      return false;
    } catch (SocketTimeoutException stillOpen) {
      return false;
    } catch (IOException reset) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Null for a frame that echoes a name which the stock client refuses. */
  private Object readOrSkip() throws IOException {
    byte[] content = new byte[in.readInt()];
    in.readFully(content);
    try {
      return format.unmarshal(new ByteSequence(frame(content)));
    } catch (IllegalArgumentException badName) {
      return null;
    }
  }

  private void request(Command command) throws IOException {
    command.setCommandId(++lastId);
    command.setResponseRequired(true);
    write(encode(command));
  }

  private Command await(Predicate<Command> wanted) throws IOException {
    socket.setSoTimeout((int) PATIENCE.toMillis());
    for (int skipped = 0; skipped < 100; skipped++) {
      Command next = (Command) format.unmarshal(in);
      if (wanted.test(next)) {
        return next;
      }
    }
    throw new AssertionError("The broker sent 100 commands, but not the awaited one");
  }
}

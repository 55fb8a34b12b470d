package io.heraldmq.benchmarks;

import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionError;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.SessionInfo;
import org.apache.activemq.command.ShutdownInfo;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.OpenWireFormatFactory;
import org.apache.activemq.util.ByteSequence;

/** An OpenWire connection with one session, in the stock client's encoding: tight and cached. */
final class RawLink {
  final SessionInfo session;

  private final ConnectionInfo connection;
  private final SocketChannel channel;
  private final OpenWireFormat format;
  private final ByteBuffer input = ByteBuffer.allocateDirect(256 << 10).limit(0);
  private int frameAt;
  private int commandId;

  RawLink(Broker broker, String name) throws IOException {
    channel = SocketChannel.open(broker.address);
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    var factory = new OpenWireFormatFactory();
    factory.setMaxInactivityDuration(0);
    format = (OpenWireFormat) factory.createWireFormat();
    write(ByteBuffer.wrap(encode(format.getPreferedWireFormatInfo())));
    nextFrame();
    format.renegotiateWireFormat((WireFormatInfo) decode());

    connection = new ConnectionInfo(new ConnectionId("ID:" + name + "-40000-1700000000000-1:1"));
    connection.setClientId(name);
    request(connection);
    session = new SessionInfo(connection, 1);
    request(session);
  }

  /** Waits for the answer, so no other thread may be reading. */
  void request(Command command) throws IOException {
    command.setResponseRequired(true);
    send(command);
    do {
      nextFrame();
    } while (!decode().isResponse());
  }

  void send(Command command) throws IOException {
    command.setCommandId(nextCommandId());
    write(ByteBuffer.wrap(encode(command)));
  }

  int nextCommandId() {
    return ++commandId;
  }

  byte[] encode(Command command) throws IOException {
    ByteSequence frame = format.marshal(command);
    return Arrays.copyOfRange(frame.data, frame.offset, frame.offset + frame.length);
  }

  void write(ByteBuffer frames) throws IOException {
    while (frames.hasRemaining()) {
      channel.write(frames);
    }
  }

  /** Moves to the next frame without decoding it, and returns its type. */
  byte nextFrame() throws IOException {
    require(Integer.BYTES);
    int size = Integer.BYTES + input.getInt(input.position());
    require(size);
    frameAt = input.position();
    input.position(frameAt + size);
    return input.get(frameAt + Integer.BYTES);
  }

  int frameSize() {
    return input.position() - frameAt;
  }

  /** Copies out the frame's {@link Body}, found by its mark. */
  Body body(Body body) throws IOException {
    for (int at = frameAt; at <= input.position() - body.bytes.length; at++) {
      if (input.getInt(at) == Body.MARK && input.getInt(at + Integer.BYTES) == 0) {
        input.get(at, body.bytes);
        return body.verify();
      }
    }
    throw new IOException("a message came without its body");
  }

  Command decode() throws IOException {
    byte[] frame = new byte[frameSize()];
    input.get(frameAt, frame);
    Command command = (Command) format.unmarshal(new ByteSequence(frame));
    if (command instanceof ExceptionResponse refusal) {
      throw new IOException("refused: " + refusal.getException());
    } else if (command instanceof ConnectionError error) {
      throw new IOException("connection error: " + error.getException());
    }
    return command;
  }

  void close() throws IOException {
    request(connection.createRemoveCommand());
    send(new ShutdownInfo());
    channel.close();
  }

  private void require(int bytes) throws IOException {
    if (bytes <= 0 || bytes > input.capacity()) {
      throw new IOException("a frame claims " + bytes + " bytes");
    }
    while (input.remaining() < bytes) {
      if (channel.read(input.compact()) < 0) {
        throw new EOFException("the broker closed a connection");
      }
      input.flip();
    }
  }
}

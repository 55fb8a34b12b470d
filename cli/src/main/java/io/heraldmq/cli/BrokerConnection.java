package io.heraldmq.cli;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.ProducerId;
import io.heraldmq.openwire.Codec;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ConnectionError;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.Failure;
import io.heraldmq.openwire.MalformedFrameException;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.MessagePull;
import io.heraldmq.openwire.Offer;
import io.heraldmq.openwire.RemoveInfo;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.SessionId;
import io.heraldmq.openwire.SessionInfo;
import io.heraldmq.openwire.ShutdownInfo;
import io.heraldmq.openwire.WireFormatInfo;
import io.heraldmq.openwire.WireMessage;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A blocking OpenWire connection with one session, for one short job. Every wait has a limit, so it
 * needs no keep-alives. The message of each {@link IOException} is meant for the user.
 */
final class BrokerConnection implements Closeable {
  private static final int GREETING_MILLIS = 10_000;
  private static final int REPLY_MILLIS = 30_000;
  private static final long SESSION = 1;
  private static final Offer OFFER = Offer.of(false, false, 0, 0, 0);

  private final String id = "ID:herald-" + UUID.randomUUID();
  private final Socket socket = new Socket();
  private final String address;
  private final DataInputStream in;
  private final Queue<MessageDispatch> dispatches = new ArrayDeque<>();
  private Codec codec = Codec.forHandshake();
  private int lastCommandId;
  private boolean loggedIn;

  BrokerConnection(String host, int port) throws IOException {
    address = host + ":" + port;
    try {
      socket.connect(new InetSocketAddress(host, port), GREETING_MILLIS);
      socket.setTcpNoDelay(true);
      in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    } catch (IOException e) {
      socket.close();
      String reason = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
      throw new IOException("no broker is reachable at " + address + " (" + reason + ")", e);
    }
  }

  void logIn(@Nullable String user, @Nullable String password) throws IOException {
    write(OFFER.toInfo());
    if (!(read(GREETING_MILLIS) instanceof WireFormatInfo theirs)) {
      throw new IOException(address + " did not start with an OpenWire handshake");
    }
    try {
      codec = new Codec(OFFER.agreeWith(Offer.from(theirs)));
    } catch (MalformedFrameException e) {
      throw unreadable(e);
    }
    confirm(commandId -> ConnectionInfo.login(commandId, id, id, user, password));
    loggedIn = true;
    confirm(commandId -> new SessionInfo(commandId, true, new SessionId(id, SESSION)));
  }

  ProducerId producerId() {
    return new ProducerId(id, SESSION, 1);
  }

  ConsumerId consumerId() {
    return new ConsumerId(id, SESSION, 1);
  }

  /** Sends the command made for the next command ID, and waits until the broker has accepted it. */
  void confirm(IntFunction<Command> request) throws IOException {
    int commandId = ++lastCommandId;
    write(request.apply(commandId));
    Command answer;
    do {
      answer = next(REPLY_MILLIS);
    } while (!(answer instanceof Reply reply && reply.correlationId() == commandId));
  }

  /** Returns null if the broker had no message within the time. */
  @Nullable WireMessage pull(Destination queue, long waitMillis) throws IOException {
    // To the broker, 0 would mean no limit.
    write(new MessagePull(consumerId(), queue, waitMillis == 0 ? -1 : waitMillis));
    while (dispatches.isEmpty()) {
      next(waitMillis + REPLY_MILLIS);
    }
    return dispatches.remove().message();
  }

  @Override
  public void close() throws IOException {
    try (socket) {
      if (loggedIn) {
        var self = new RemoveInfo.Connection(id);
        confirm(commandId -> new RemoveInfo(commandId, true, self, RemoveInfo.UNKNOWN));
        write(new ShutdownInfo());
      }
    } catch (IOException ignored) {
      // The job's outcome is settled, and the broker clears up after a lost connection anyway.
    }
  }

  private Command next(long waitMillis) throws IOException {
    Command command = read(waitMillis);
    if (command instanceof ExceptionResponse refusal) {
      throw refused(refusal.failure());
    } else if (command instanceof ConnectionError error) {
      throw refused(error.failure());
    } else if (command instanceof MessageDispatch dispatch) {
      dispatches.add(dispatch);
    }
    return command;
  }

  private Command read(long waitMillis) throws IOException {
    try {
      socket.setSoTimeout((int) Math.min(waitMillis, Integer.MAX_VALUE));
      int length = in.readInt();
      codec.checkLength(length);
      byte[] frame = in.readNBytes(length);
      if (frame.length < length) {
        throw new EOFException();
      }
      return codec.read(Unpooled.wrappedBuffer(frame), 0, length);
    } catch (MalformedFrameException e) {
      throw unreadable(e);
    } catch (SocketTimeoutException e) {
      throw broken(address + " did not answer within " + waitMillis / 1000 + " s", e);
    } catch (IOException e) {
      throw closed(e);
    }
  }

  private void write(Command command) throws IOException {
    ByteBuf frame = Unpooled.buffer();
    codec.write(command, frame);
    try {
      frame.readBytes(socket.getOutputStream(), frame.readableBytes());
    } catch (IOException e) {
      throw closed(e);
    }
  }

  private static IOException refused(Failure failure) {
    return new IOException(
        "the broker refused: " + requireNonNullElse(failure.message(), failure.className()));
  }

  private IOException unreadable(MalformedFrameException e) {
    return broken("cannot understand " + address + ": " + e.getMessage(), e);
  }

  private IOException closed(IOException e) {
    return broken(address + " closed the connection before it answered", e);
  }

  private IOException broken(String message, Exception cause) {
    loggedIn = false;
    return new IOException(message, cause);
  }
}

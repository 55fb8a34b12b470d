package io.heraldmq.cli;

import io.heraldmq.openwire.Codec;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.Offer;
import io.heraldmq.openwire.Response;
import io.heraldmq.openwire.WireFormatInfo;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Serves one connection, and notes its commands. It accepts any that it has no answer for. */
final class ScriptedBroker implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final FutureTask<List<Command>> conversation;

  ScriptedBroker(Function<Command, Command> answers) throws IOException {
    conversation = new FutureTask<>(() -> serve(answers));
    new Thread(conversation).start();
  }

  String url() {
    return "--url=tcp://localhost:" + server.getLocalPort();
  }

  /** Waits for the client to leave. */
  <T> List<T> heard(Class<T> type) throws Exception {
    return conversation.get(10, TimeUnit.SECONDS).stream()
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  private List<Command> serve(Function<Command, Command> answers) throws IOException {
    List<Command> heard = new ArrayList<>();
    try (Socket socket = server.accept()) {
      var in = new DataInputStream(socket.getInputStream());
      Offer offer = Offer.of(true, true, 1024, 0, 30_000);
      write(Codec.forHandshake(), offer.toInfo(), socket);
      var codec =
          new Codec(offer.agreeWith(Offer.from((WireFormatInfo) read(Codec.forHandshake(), in))));
      while (heard.size() < 20) {
        Command command = read(codec, in);
        heard.add(command);
        Command answer = answers.apply(command);
        if (answer != null || command.responseRequired()) {
          write(codec, answer != null ? answer : new Response(command.commandId()), socket);
        }
      }
      return heard;
    } catch (EOFException left) {
      return heard;
    }
  }

  private static Command read(Codec codec, DataInputStream in) throws IOException {
    byte[] frame = in.readNBytes(in.readInt());
    return codec.read(Unpooled.wrappedBuffer(frame), 0, frame.length);
  }

  private static void write(Codec codec, Command command, Socket socket) throws IOException {
    ByteBuf frame = Unpooled.buffer();
    codec.write(command, frame);
    socket.getOutputStream().write(ByteBufUtil.getBytes(frame));
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}

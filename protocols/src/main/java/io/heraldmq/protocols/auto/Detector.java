package io.heraldmq.protocols.auto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.heraldmq.protocols.Listener;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import org.slf4j.LoggerFactory;

/** Waits for a greeting, and then hands the socket and all that it has read to that protocol. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on a close having finished.
final class Detector extends ByteToMessageDecoder {
  private static final int GREETING_SECONDS = 30;
  private static final int MOST_BYTES = 32;

  private final String listenerUrl;
  private final Map<Greeting, Listener.Protocol> protocols;
  private final Future<?> deadline;

  Detector(Channel channel, String listenerUrl, Map<Greeting, Listener.Protocol> protocols) {
    this.listenerUrl = listenerUrl;
    this.protocols = protocols;
    deadline =
        channel.eventLoop().schedule(() -> channel.close(), GREETING_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (!context.channel().isOpen()) {
      return;
    }
    String start =
        in.toString(in.readerIndex(), Math.min(in.readableBytes(), MOST_BYTES), ISO_8859_1);
    boolean tooEarly = false;
    for (var choice : protocols.entrySet()) {
      Matcher greeting = choice.getKey().pattern.matcher(start);
      if (greeting.lookingAt()) {
        choice.getValue().setUp(context.channel(), listenerUrl);
        context.pipeline().remove(this);
        return;
      }
      tooEarly |= greeting.hitEnd();
    }
    if (!tooEarly || start.length() == MOST_BYTES) {
      LoggerFactory.getLogger(Detector.class)
          .warn(
              "Closed the connection from {}: it speaks none of the protocols of {}",
              Listener.peerOf(context.channel()),
              listenerUrl);
      context.close();
    }
  }

  @Override
  protected void handlerRemoved0(ChannelHandlerContext context) {
    deadline.cancel(false);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }
}

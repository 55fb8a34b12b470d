package io.heraldmq.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.cluster.peer.Frames.Frame;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The asking end of a socket to another node. Its methods and answers are on the loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A close fails every request.
final class PeerLink extends SimpleChannelInboundHandler<Frame> {
  private static final long PATIENCE_MILLIS = 10_000;

  final Channel channel;
  private final Map<Integer, CompletableFuture<byte[]>> waiting = new HashMap<>();
  private int lastRequest;
  private String endReason = "the socket closed";

  PeerLink(Channel channel) {
    this.channel = channel;
    channel.pipeline().addLast(new Frames(), this);
  }

  /** Completes {@code answer} before the socket's next bytes are read. */
  void ask(Call call, byte[] request, CompletableFuture<byte[]> answer) {
    if (!channel.isActive()) {
      answer.completeExceptionally(new IOException(endReason));
      return;
    }
    waiting.put(++lastRequest, answer);
    var timer =
        channel
            .eventLoop()
            .schedule(() -> end("it does not answer"), PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    answer.whenComplete((bytes, failure) -> timer.cancel(false));
    Frames.send(channel, call.code, lastRequest, request);
  }

  /** Leaves the socket to the handlers after this one, with any bytes that have come. */
  void withdraw() {
    channel.pipeline().remove(this).remove(Frames.class);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, Frame frame) {
    CompletableFuture<byte[]> answer = waiting.remove(frame.request());
    if (answer != null && frame.kind() == Frames.DONE) {
      answer.complete(frame.bytes());
    } else if (answer != null) {
      answer.completeExceptionally(new IOException(new String(frame.bytes(), UTF_8)));
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    end(Peers.reasonOf(cause));
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    List<CompletableFuture<byte[]>> unanswered = List.copyOf(waiting.values());
    waiting.clear();
    unanswered.forEach(answer -> answer.completeExceptionally(new IOException(endReason)));
  }

  private void end(String reason) {
    endReason = reason;
    channel.close();
  }
}

package io.heraldmq.protocols;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.PendingWriteQueue;
import java.nio.channels.ClosedChannelException;

/**
 * Gives TLS a {@link LargeFrame} only as fast as the socket takes it, so that a slow socket holds
 * no more than one encrypted piece of it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The promises carry the outcomes.
public final class TlsFeeder extends ChannelOutboundHandlerAdapter {
  private static final int PIECE_BYTES = 64 << 10;

  /** The channel counts these as unsent, and so is not writable while much waits here. */
  @SuppressWarnings("NullAway.Init") // Netty calls handlerAdded first.
  private PendingWriteQueue waiting;

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    waiting = new PendingWriteQueue(context);
  }

  @Override
  public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
    if (!waiting.isEmpty()) {
      waiting.add(bytes, promise);
    } else if (bytes instanceof LargeFrame) {
      waiting.add(bytes, promise);
      feed(context);
    } else {
      context.write(bytes, promise);
    }
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (!waiting.isEmpty()) {
      waiting.removeAndFailAll(new ClosedChannelException());
    }
  }

  /** Stops after one piece, and goes on when the socket has taken that. */
  private void feed(ChannelHandlerContext context) {
    while (!waiting.isEmpty()) {
      if (waiting.current() instanceof LargeFrame frame && frame.readableBytes() > PIECE_BYTES) {
        context
            .write(frame.readRetainedSlice(PIECE_BYTES))
            .addListener(piece -> onSent(context, piece.isSuccess()));
        return;
      }
      waiting.removeAndWrite();
    }
  }

  private void onSent(ChannelHandlerContext context, boolean success) {
    if (!success) {
      context.close();
      return;
    }
    // In a task of its own, since TLS is in the middle of a flush.
    context
        .executor()
        .execute(
            () -> {
              feed(context);
              context.flush();
            });
  }
}

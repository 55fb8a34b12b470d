package io.heraldmq.protocols.text;

import io.heraldmq.protocols.SocketPeer;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;

/**
 * A socket that stops being read when its client goes on asking but takes no answers. An answer
 * quotes its request, so counting answers would not bound their memory.
 */
public abstract class ThrottledPeer extends SocketPeer {
  private static final int MOST_UNANSWERED_BYTES = 4 << 20;

  private boolean wanted = true;
  private long unansweredBytes;

  protected ThrottledPeer(Channel channel) {
    super(channel);
  }

  /** A request has come, of which an answer may repeat so much. */
  public final void onRequest(int quotableBytes) {
    if (!isWritable()) {
      unansweredBytes += quotableBytes;
      setReading(wanted);
    }
  }

  @Override
  public final void setReading(boolean reading) {
    wanted = reading;
    super.setReading(reading && unansweredBytes < MOST_UNANSWERED_BYTES);
  }

  /** Closing at once would discard what the socket has not taken yet. */
  @SuppressWarnings("FutureReturnValueIgnored") // The listener hears of a failure too.
  public final void endOnceSent(String reason) {
    whenSent().addListener(sent -> end(reason));
  }

  /** Succeeds once the socket has taken all that was written so far. */
  final ChannelFuture whenSent() {
    flush();
    return channel().writeAndFlush(Unpooled.EMPTY_BUFFER);
  }

  /** These protocols have no frame that a client must answer. */
  @Override
  public final void verify(Runnable then) {
    then.run();
  }

  final void onWritable() {
    unansweredBytes = 0;
    setReading(wanted);
  }
}

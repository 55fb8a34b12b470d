package io.heraldmq.protocols.openwire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** Keeps a peer that has not logged in from filling memory with the start of a large frame. */
public final class StrangerLimit extends ChannelInboundHandlerAdapter {
  private static final int MOST_MEGABYTES = 1;

  private final Wire wire;
  private long bytesSinceFrame;
  private boolean loggedIn;

  public StrangerLimit(Wire wire) {
    this.wire = wire;
  }

  public void onFrame(boolean nowLoggedIn) {
    loggedIn = nowLoggedIn;
    bytesSinceFrame = 0;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object input) {
    var bytes = (ByteBuf) input;
    bytesSinceFrame += bytes.readableBytes();
    if (!loggedIn && bytesSinceFrame > MOST_MEGABYTES << 20) {
      bytes.release();
      wire.drop("it sent a frame of over " + MOST_MEGABYTES + " MB before logging in");
    } else {
      context.fireChannelRead(bytes);
    }
  }
}

package io.heraldmq.protocols.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;

/** Makes a WebSocket message of each buffer that a protocol writes. */
@SuppressWarnings("FutureReturnValueIgnored") // The promises carry the outcomes.
final class WebSocketWriter extends ChannelOutboundHandlerAdapter {
  private final boolean textIfItIs;

  WebSocketWriter(boolean textIfItIs) {
    this.textIfItIs = textIfItIs;
  }

  @Override
  public void write(ChannelHandlerContext context, Object written, ChannelPromise promise) {
    var bytes = (ByteBuf) written;
    if (!bytes.isReadable()) {
      // The protocol only wants to hear when all before it has been written.
      context.write(bytes, promise);
      return;
    }
    context.write(
        textIfItIs && ByteBufUtil.isText(bytes, UTF_8)
            ? new TextWebSocketFrame(bytes)
            : new BinaryWebSocketFrame(bytes),
        promise);
  }

  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    if (context.channel().isActive()) {
      context.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
    }
    context.close(promise);
  }
}

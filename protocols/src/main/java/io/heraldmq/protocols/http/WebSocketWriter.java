package io.heraldmq.protocols.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Makes a WebSocket message of each buffer that a protocol writes. */
@SuppressWarnings("FutureReturnValueIgnored") // The promises carry the outcomes.
final class WebSocketWriter extends ChannelOutboundHandlerAdapter {
  private static final int PIECE_BYTES = 8 << 10;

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
        textIfItIs && isUtf8(bytes)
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

  /** Netty's own check goes byte by byte, which is slow in a frame that shares its body. */
  private static boolean isUtf8(ByteBuf bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer piece = ByteBuffer.allocate(Math.min(PIECE_BYTES, bytes.readableBytes()));
    CharBuffer unused = CharBuffer.allocate(piece.capacity());
    for (int at = bytes.readerIndex(); at < bytes.writerIndex(); at += piece.position()) {
      int left = bytes.writerIndex() - at;
      piece.clear().limit(Math.min(PIECE_BYTES, left));
      bytes.getBytes(at, piece.array(), 0, piece.limit());
      if (decoder.decode(piece, unused.clear(), left <= PIECE_BYTES).isError()) {
        return false;
      }
    }
    return true;
  }
}

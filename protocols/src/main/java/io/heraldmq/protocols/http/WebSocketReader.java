package io.heraldmq.protocols.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.util.List;

/**
 * Passes on the payload of a client's frames as it arrives. Netty's decoder gathers each frame
 * first, which would let a client fill memory before the limits of its protocol could apply.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket.
final class WebSocketReader extends ByteToMessageDecoder {
  private static final int LAST_DATA_OPCODE = 2;
  private static final int CLOSE = 8;
  private static final int PING = 9;
  private static final int PONG = 10;
  private static final int MOST_CONTROL_BYTES = 125;

  private final byte[] mask = new byte[4];
  private int maskIndex;
  private long payloadLeft;
  private boolean closed;

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (closed) {
      in.skipBytes(in.readableBytes());
    } else if (payloadLeft > 0) {
      int length = (int) Math.min(payloadLeft, in.readableBytes());
      payloadLeft -= length;
      out.add(unmask(context, in, length));
    } else if (in.readableBytes() >= 2) {
      readHeader(context, in);
    }
  }

  private void readHeader(ChannelHandlerContext context, ByteBuf in) {
    int flags = in.getUnsignedByte(in.readerIndex());
    int second = in.getUnsignedByte(in.readerIndex() + 1);
    int opcode = flags & 0x0F;
    int shortLength = second & 0x7F;
    boolean control = opcode > LAST_DATA_OPCODE;
    boolean wellFormed =
        (flags & 0x70) == 0
            && (second & 0x80) != 0
            && (!control
                || (opcode >= CLOSE
                    && opcode <= PONG
                    && (flags & 0x80) != 0
                    && shortLength <= MOST_CONTROL_BYTES));
    if (!wellFormed) {
      close(context, WebSocketCloseStatus.PROTOCOL_ERROR);
      return;
    }
    int lengthBytes = shortLength == 126 ? Short.BYTES : shortLength == 127 ? Long.BYTES : 0;
    if (in.readableBytes() < 2 + lengthBytes + mask.length + (control ? shortLength : 0)) {
      return;
    }
    in.skipBytes(2);
    long length =
        lengthBytes == 0
            ? shortLength
            : lengthBytes == Short.BYTES ? in.readUnsignedShort() : in.readLong();
    in.readBytes(mask);
    maskIndex = 0;
    if (length < 0) {
      close(context, WebSocketCloseStatus.PROTOCOL_ERROR);
    } else if (!control) {
      payloadLeft = length;
    } else if (opcode == CLOSE) {
      close(context, WebSocketCloseStatus.NORMAL_CLOSURE);
    } else if (opcode == PING && context.channel().isWritable()) {
      context.writeAndFlush(new PongWebSocketFrame(unmask(context, in, shortLength)));
    } else {
      in.skipBytes(shortLength);
    }
  }

  private ByteBuf unmask(ChannelHandlerContext context, ByteBuf in, int length) {
    var bytes = new byte[length];
    in.readBytes(bytes);
    for (int i = 0; i < length; i++) {
      bytes[i] ^= mask[maskIndex++ & 3];
    }
    return context.alloc().buffer(length).writeBytes(bytes);
  }

  private void close(ChannelHandlerContext context, WebSocketCloseStatus status) {
    closed = true;
    context.writeAndFlush(new CloseWebSocketFrame(status));
    context.close();
  }
}

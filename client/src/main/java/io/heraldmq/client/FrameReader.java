package io.heraldmq.client;

import io.heraldmq.openwire.Codec;
import io.heraldmq.openwire.Command;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The receiving half of a socket. One thread uses it. */
final class FrameReader {
  private static final int FIRST_BYTES = 8 << 10;
  private static final int USUAL_BYTES = 128 << 10;

  private final InputStream in;
  private ByteBuf buffer = Unpooled.wrappedBuffer(new byte[FIRST_BYTES]).clear();
  private int usualBytes = FIRST_BYTES;

  FrameReader(InputStream in) {
    this.in = in;
  }

  /** The next command that has arrived whole, if any. */
  @Nullable Command poll(Codec codec) {
    if (buffer.readableBytes() < Integer.BYTES) {
      return null;
    }
    int length = buffer.getInt(buffer.readerIndex());
    codec.checkLength(length);
    if (buffer.readableBytes() - Integer.BYTES < length) {
      return null;
    }
    Command command = codec.read(buffer, buffer.readerIndex() + Integer.BYTES, length);
    buffer.skipBytes(Integer.BYTES + length);
    return command;
  }

  /** Waits for more bytes, after {@link #poll} has found too few. */
  void fill() throws IOException {
    if (!buffer.isWritable()) {
      usualBytes = Math.min(USUAL_BYTES, 2 * usualBytes);
    }
    int held = buffer.readableBytes();
    long frameBytes =
        held < Integer.BYTES ? 0 : Integer.BYTES + buffer.getInt(buffer.readerIndex());
    // The room follows the bytes that have come, not the length that the peer claims.
    int capacity = (int) Math.max(usualBytes, Math.min(frameBytes, 2L * held));
    if (held == buffer.capacity()
        || buffer.capacity() < usualBytes
        || (held == 0 && buffer.capacity() > usualBytes)) {
      buffer = Unpooled.wrappedBuffer(new byte[capacity]).clear().writeBytes(buffer);
    } else {
      buffer.discardReadBytes();
    }
    if (buffer.writeBytes(in, buffer.writableBytes()) < 0) {
      throw new EOFException("the broker closed it");
    }
  }
}

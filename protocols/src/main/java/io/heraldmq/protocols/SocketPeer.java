package io.heraldmq.protocols;

import io.heraldmq.engine.Peer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sending half of a connection. It gathers frames, so that a turn's output is one write. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close reaches the pipeline.
public abstract class SocketPeer implements Peer {
  /** Set on a channel whose other end wants each frame as a message of its own. */
  public static final AttributeKey<Boolean> FRAME_BY_FRAME = AttributeKey.valueOf("frameByFrame");

  private static final Logger LOG = LoggerFactory.getLogger(SocketPeer.class);
  private static final int BUFFERS_PER_WINDOW = 8;

  /** Writes a frame's bytes. */
  public interface Encoder<T> {
    void encode(T frame, ByteBuf out);
  }

  private final Channel channel;
  private final String address;
  private final boolean frameByFrame;

  /** Null unless a listener accepted the socket. */
  private final @Nullable OutputBudget budget;

  private int windowBytes = Listener.UNSENT_BYTES.high();
  private @Nullable ByteBuf gathered;
  private int unflushedBytes;
  private int lastFlushBytes;
  private long flushCount;
  private String who;
  private @Nullable String endReason;
  private boolean readingWanted = true;
  private boolean waitingForMemory;

  protected SocketPeer(Channel channel) {
    this.channel = channel;
    address = Listener.peerOf(channel);
    who = address;
    frameByFrame = Boolean.TRUE.equals(channel.attr(FRAME_BY_FRAME).get());
    budget = channel.attr(OutputBudget.KEY).get();
  }

  public final Channel channel() {
    return channel;
  }

  public final String address() {
    return address;
  }

  /** The peer, for a log line. */
  public final String who() {
    return who;
  }

  public final void onIdentified(String clientId) {
    who = address + " (client " + clientId + ")";
  }

  public final long flushCount() {
    return flushCount;
  }

  @Override
  public final boolean isWritable() {
    return channel.isWritable();
  }

  @Override
  public void flush() {
    if (unflushedBytes > 0) {
      lastFlushBytes = unflushedBytes;
      unflushedBytes = 0;
      flushCount++;
      handOver();
      channel.flush();
      if (budget != null) {
        budget.onFlushed(channel);
      }
    }
  }

  @Override
  public void setReading(boolean reading) {
    readingWanted = reading;
    channel.config().setAutoRead(reading && !waitingForMemory);
  }

  final boolean isReadingWanted() {
    return readingWanted;
  }

  final void setWaitingForMemory(boolean waiting) {
    waitingForMemory = waiting;
    channel.config().setAutoRead(readingWanted && !waiting);
  }

  /** A protocol that can tell its client why does so first. */
  protected void dropForMemory(String reason) {
    drop(reason);
  }

  @Override
  public void disconnect() {
    end("the connection was closed");
  }

  /** Closes the socket because of something that its operator should hear of. */
  public final void drop(String reason) {
    if (endReason == null) {
      LOG.warn("Closed the connection from {}: {}", who, reason);
      end(reason);
    }
  }

  /** Null while the connection is open. */
  public final @Nullable String endReason() {
    return endReason;
  }

  /** Netty reports the close in a later task, so the engine is never called back from here. */
  public final void end(String reason) {
    if (endReason == null) {
      endReason = reason;
      flush();
      channel.close();
    }
  }

  /** If the encoder throws, this connection ends and the broker goes on. */
  protected final <T> void write(T frame, int expectedBytes, Encoder<? super T> encoder) {
    if (endReason != null) {
      return;
    }
    if (gathered != null && (frameByFrame || gathered.writableBytes() < expectedBytes)) {
      handOver();
    }
    ByteBuf buffer = gathered;
    try {
      if (buffer == null) {
        buffer = allocate(expectedBytes);
        gathered = buffer;
      }
      int before = buffer.writerIndex();
      encoder.encode(frame, buffer);
      unflushedBytes += buffer.writerIndex() - before;
    } catch (RuntimeException | OutOfMemoryError cause) {
      gathered = null;
      if (buffer != null) {
        buffer.release();
      }
      drop("a frame for it could not be written: " + cause.getMessage());
    }
    if (buffer instanceof LargeFrame) {
      handOver();
    }
  }

  private ByteBuf allocate(int expectedBytes) {
    if (budget != null && budget.windowBytes() != windowBytes) {
      windowBytes = budget.windowBytes();
      channel.config().setWriteBufferWaterMark(OutputBudget.marksOf(windowBytes));
    }
    if (expectedBytes >= SharedCopies.LEAST_BYTES && channel.hasAttr(SharedCopies.KEY)) {
      return new LargeFrame(channel.alloc(), channel.attr(SharedCopies.KEY).get());
    }
    // Sized by the traffic, since a buffer stays whole for as long as a slow peer leaves it unread.
    int likely =
        Math.min(windowBytes / BUFFERS_PER_WINDOW, Math.max(lastFlushBytes, unflushedBytes));
    return channel.alloc().ioBuffer(expectedBytes + (frameByFrame ? 0 : likely));
  }

  private void handOver() {
    if (gathered != null) {
      ByteBuf buffer = gathered;
      gathered = null;
      channel.write(buffer, channel.voidPromise());
    }
  }
}

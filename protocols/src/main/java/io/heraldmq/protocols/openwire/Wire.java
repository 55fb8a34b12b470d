package io.heraldmq.protocols.openwire;

import io.heraldmq.engine.Delivery;
import io.heraldmq.engine.Peer;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Message;
import io.heraldmq.openwire.Codec;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ConsumerControl;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.UnwritableCommandException;
import io.heraldmq.openwire.WireMessage;
import io.heraldmq.protocols.Listener;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sending half of a connection. It gathers frames, so that a turn's output is one write. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close reaches the pipeline.
final class Wire implements Peer {
  private static final Logger LOG = LoggerFactory.getLogger(Wire.class);
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int HEADER_BYTES = 256;

  private final Channel channel;
  private final String peer;
  private final Probe probe;
  private Codec codec = Codec.forHandshake();
  private @Nullable ByteBuf gathered;
  private int unflushedBytes;
  private int lastFlushBytes;
  private long flushCount;
  private String who;
  private @Nullable String endReason;

  Wire(Channel channel) {
    this.channel = channel;
    peer = Listener.peerOf(channel);
    who = peer;
    probe = new Probe(channel, this);
  }

  Probe probe() {
    return probe;
  }

  @Override
  public void verify(Runnable then) {
    probe.start(then);
  }

  String peer() {
    return peer;
  }

  /** The peer, for a log line. */
  String who() {
    return who;
  }

  void onAgreed(Codec agreed) {
    codec = agreed;
  }

  void onIdentified(String clientId) {
    who = peer + " (client " + clientId + ")";
  }

  long flushCount() {
    return flushCount;
  }

  void write(Command command) {
    write(command, HEADER_BYTES);
  }

  @Override
  public void deliver(Delivery delivery) {
    Message message = delivery.message();

    WireMessage wireMessage =
        WireMessage.delivery(
            message,
            delivery.id(),
            delivery.timeMillis(),
            Subjects.toStructure(message.subject()),
            delivery.isFirstOfGroup());
    write(
        new MessageDispatch(
            delivery.consumer().id(),
            message.destination(),
            wireMessage,
            delivery.redeliveryCount()),
        delivery.bytes());
  }

  @Override
  public void endOfMessages(ConsumerDetails consumer) {
    write(MessageDispatch.empty(consumer.id(), consumer.destination()));
  }

  @Override
  public void closeConsumer(ConsumerDetails consumer) {
    write(ConsumerControl.closing(consumer.id(), consumer.destination()));
  }

  @Override
  public boolean isWritable() {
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
    }
  }

  @Override
  public void setReading(boolean reading) {
    channel.config().setAutoRead(reading);
  }

  @Override
  public void disconnect() {
    end("the connection was closed");
  }

  /** Closes the socket because of something that its operator should hear of. */
  void drop(String reason) {
    if (endReason == null) {
      LOG.warn("Closed the connection from {}: {}", who, reason);
      end(reason);
    }
  }

  /** Null while the connection is open. */
  @Nullable String endReason() {
    return endReason;
  }

  /** Netty reports the close in a later task, so the engine is never called back from here. */
  void end(String reason) {
    if (endReason == null) {
      endReason = reason;
      flush();
      channel.close();
    }
  }

  private void write(Command command, int expectedBytes) {
    if (endReason != null) {
      return;
    }
    if (gathered != null && gathered.writableBytes() < expectedBytes) {
      handOver();
    }
    ByteBuf buffer = gathered;
    try {
      if (buffer == null) {
        // Sized by the traffic, since a buffer stays whole for as long as a slow peer leaves it
        // unread.
        int likely = Math.min(BUFFER_BYTES, Math.max(lastFlushBytes, unflushedBytes));
        buffer = channel.alloc().ioBuffer(expectedBytes + likely);
        gathered = buffer;
      }
      int before = buffer.writerIndex();
      codec.write(command, buffer);
      unflushedBytes += buffer.writerIndex() - before;
    } catch (UnwritableCommandException | OutOfMemoryError cause) {
      gathered = null;
      if (buffer != null) {
        buffer.release();
      }
      drop("a frame for it could not be written: " + cause.getMessage());
    }
  }

  private void handOver() {
    if (gathered != null) {
      ByteBuf buffer = gathered;
      gathered = null;
      channel.write(buffer, channel.voidPromise());
    }
  }
}

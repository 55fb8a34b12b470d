package io.heraldmq.protocols.amqp;

import io.heraldmq.protocols.Dialect;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Holdings;
import io.heraldmq.protocols.Listener;

/**
 * What one AMQP connector allows.
 *
 * @param idleMillis how long a client may be silent; 0 for ever
 * @param handshakeMillis how long a new socket may take to log in
 * @param producerCredit how many messages a link may send ahead of their outcomes
 * @param nativeBodies whether other protocols get a message's encoded bytes, and not its body
 */
public record AmqpOptions(
    long maxMessageBytes,
    int maxFrameBytes,
    long idleMillis,
    long handshakeMillis,
    int producerCredit,
    boolean nativeBodies,
    boolean saslOptional)
    implements Dialect {
  public static final AmqpOptions DEFAULTS =
      new AmqpOptions(100L << 20, 128 << 10, 30_000, 30_000, 1_000, false, false);

  /** The protocol forbids a lower limit. */
  public static final int LEAST_FRAME_BYTES = 512;

  @Override
  public Listener.Protocol serve(Gateway gateway) {
    var holdings = new Holdings();
    return (channel, listenerUrl) -> {
      var wire = new Wire(channel);
      var frames = new Frames(this, wire, new Conversation(gateway, this, wire, holdings));
      channel.pipeline().addLast(gateway.loop().input().meter(wire, frames), frames);
    };
  }

  int mostMessageBytes() {
    return Gateway.mostFrameBytes(maxMessageBytes);
  }
}

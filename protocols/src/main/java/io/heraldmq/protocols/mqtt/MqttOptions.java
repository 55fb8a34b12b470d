package io.heraldmq.protocols.mqtt;

import io.heraldmq.protocols.Dialect;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Listener;

/**
 * What one connector allows its MQTT clients.
 *
 * @param connectMillis how long a new socket may take to send CONNECT
 * @param defaultKeepAliveMillis for a client that asks for none; 0 grants that wish
 * @param prefetch of each subscription; 0 leaves it to the destination's policy
 * @param dollarTopics whether clients may publish to topics that start with {@code $}
 */
public record MqttOptions(
    long maxPacketBytes,
    long connectMillis,
    long defaultKeepAliveMillis,
    int prefetch,
    boolean dollarTopics)
    implements Dialect {
  public static final MqttOptions DEFAULTS = new MqttOptions(100L << 20, 30_000, 0, 0, false);

  // What four bytes of length can say.
  static final int LARGEST_PACKET_BYTES = (1 << 28) - 1;

  @Override
  public Listener.Protocol serve(Gateway gateway) {
    return (channel, listenerUrl) -> new Connection(gateway, this, channel).setUp();
  }

  int mostPacketBytes() {
    return Gateway.mostFrameBytes(Math.min(maxPacketBytes, LARGEST_PACKET_BYTES));
  }
}

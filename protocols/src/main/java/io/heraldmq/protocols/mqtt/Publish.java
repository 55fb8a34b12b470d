package io.heraldmq.protocols.mqtt;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * A PUBLISH on its way out.
 *
 * @param properties null before version 5
 */
@SuppressWarnings("ArrayRecordComponent") // It is written once and never compared.
record Publish(
    int qos,
    boolean duplicate,
    boolean retained,
    byte[] topic,
    int packetId,
    byte @Nullable [] properties,
    byte[] payload) {
  int sizeBytes() {
    int remaining = remainingBytes();
    return 1 + Fields.sizeOfVariable(remaining) + remaining;
  }

  void writeTo(ByteBuf out) {
    out.writeByte(Wire.PUBLISH | (duplicate ? 8 : 0) | qos << 1 | (retained ? 1 : 0));
    Fields.writeVariable(remainingBytes(), out::writeByte);
    out.writeShort(topic.length).writeBytes(topic);
    if (qos > 0) {
      out.writeShort(packetId);
    }
    if (properties != null) {
      Fields.writeVariable(properties.length, out::writeByte);
      out.writeBytes(properties);
    }
    out.writeBytes(payload);
  }

  private int remainingBytes() {
    return Short.BYTES
        + topic.length
        + (qos > 0 ? Short.BYTES : 0)
        + (properties == null ? 0 : Fields.sizeOfVariable(properties.length) + properties.length)
        + payload.length;
  }
}

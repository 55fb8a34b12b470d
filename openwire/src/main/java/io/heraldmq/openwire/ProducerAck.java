package io.heraldmq.openwire;

import io.heraldmq.message.ProducerId;

/** Gives a producer back part of its send window. */
public record ProducerAck(
    int commandId, boolean responseRequired, ProducerId producerId, int sizeBytes)
    implements Command {
  public ProducerAck(ProducerId producerId, int sizeBytes) {
    this(0, false, producerId, sizeBytes);
  }

  static ProducerAck read(StructureReader in) {
    return new ProducerAck(
        in.int32(), in.flag(), in.required(in.nested(ProducerId.class), "producer ID"), in.int32());
  }

  void write(StructureWriter out) {
    out.header(this);
    out.nested(producerId);
    out.int32(sizeBytes);
  }
}

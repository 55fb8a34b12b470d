package io.heraldmq.openwire;

import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;

/**
 * A message's ID as it travels.
 *
 * @param brokerSequenceId the number that the broker gave it, or 0 on its way to the broker
 */
public record WireMessageId(MessageId id, long brokerSequenceId) {
  static WireMessageId read(StructureReader in) {
    String text = in.has(10) ? in.string() : null;
    ProducerId producer = in.required(in.cached(ProducerId.class), "producer in a message ID");
    return new WireMessageId(new MessageId(producer, in.int64(), text), in.int64());
  }

  void write(StructureWriter out) {
    if (out.has(10)) {
      out.string(id.text());
    }
    out.cached(id.producer());
    out.int64(id.sequence());
    out.int64(brokerSequenceId);
  }
}

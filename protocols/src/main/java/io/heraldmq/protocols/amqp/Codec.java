package io.heraldmq.protocols.amqp;

import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.DecoderState;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.codec.EncoderState;
import org.apache.qpid.protonj2.codec.TypeDecoder;
import org.apache.qpid.protonj2.types.messaging.Section;

/** The type system's encoder and decoder, with one connection's scratch space. */
final class Codec {
  private final Decoder decoder = CodecFactory.getDecoder();
  private final DecoderState decoding = decoder.newDecoderState();
  private final Encoder encoder = CodecFactory.getEncoder();
  private final EncoderState encoding = encoder.newEncoderState();

  /** Reads a value's descriptor, and stops at what it describes. */
  TypeDecoder<?> readType(ProtonBuffer in) {
    return decoder.readNextTypeDecoder(in, decoding.reset());
  }

  Object read(TypeDecoder<?> type, ProtonBuffer in) {
    return type.readValue(in, decoding.reset());
  }

  void write(Section<?> section, ProtonBuffer out) {
    encoder.writeObject(out, encoding.reset(), section);
  }
}

package io.heraldmq.openwire;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.Arrays;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.OpenWireFormatFactory;
import org.apache.activemq.util.ByteSequence;

/** Whole frames, length included, from and for both Herald's codec and the stock client's. */
final class Frames {
  static final ConsumerId CONSUMER = new ConsumerId("ID:client", 1, 2);
  static final Destination ORDERS = Destination.queue("orders");

  private Frames() {}

  static Agreement agreement(int version, boolean tight, int cacheSlots, boolean stackTraces) {
    return new Agreement(version, tight, cacheSlots, stackTraces, 100 << 20, 0, 0);
  }

  static Message.Builder message() {
    return Message.builder(new MessageId(new ProducerId("ID:client", 1, 1), 1), ORDERS);
  }

  static WireMessage send(Message.Builder message) {
    return WireMessage.send(1, true, message.build(), null);
  }

  static byte[] write(Codec codec, Command command) {
    ByteBuf out = Unpooled.buffer();
    codec.write(command, out);
    return ByteBufUtil.getBytes(out);
  }

  static Command read(Codec codec, byte[] frame) {
    return codec.read(Unpooled.wrappedBuffer(frame), Integer.BYTES, frame.length - Integer.BYTES);
  }

  static OpenWireFormat stockFormat(Agreement agreement) throws IOException {
    var factory = new OpenWireFormatFactory();
    factory.setVersion(agreement.version());
    factory.setTightEncodingEnabled(agreement.tight());
    factory.setCacheEnabled(agreement.cacheSlots() > 0);
    factory.setCacheSize(agreement.cacheSlots());
    factory.setStackTraceEnabled(agreement.stackTraces());
    var format = (OpenWireFormat) factory.createWireFormat();
    format.renegotiateWireFormat(format.getPreferedWireFormatInfo());
    return format;
  }

  static byte[] write(OpenWireFormat format, Object command) throws IOException {
    ByteSequence frame = format.marshal(command);
    return Arrays.copyOfRange(frame.data, frame.offset, frame.offset + frame.length);
  }

  static Object read(OpenWireFormat format, byte[] frame) throws IOException {
    return format.unmarshal(new ByteSequence(frame));
  }
}

package io.heraldmq.openwire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Each side's first frame. {@link Offer} reads and writes its properties. */
public record WireFormatInfo(int version, byte @Nullable [] properties) implements Command {
  static final int TYPE_CODE = 1;
  static final long MAGIC = ByteBuffer.wrap("ActiveMQ".getBytes(US_ASCII)).getLong();

  @Override
  public int commandId() {
    return 0;
  }

  @Override
  public boolean responseRequired() {
    return false;
  }

  static MalformedFrameException notOpenWire() {
    return new MalformedFrameException("The first bytes are not an OpenWire handshake");
  }

  static WireFormatInfo read(StructureReader in) {
    if (in.fixedInt64() != MAGIC) {
      throw notOpenWire();
    }
    return new WireFormatInfo(in.int32(), in.bytes());
  }

  void write(StructureWriter out) {
    out.fixedInt64(MAGIC);
    out.int32(version);
    out.bytes(properties);
  }
}

package io.heraldmq.openwire;

import static io.heraldmq.openwire.Frames.message;
import static io.heraldmq.openwire.Frames.send;
import static io.heraldmq.openwire.Frames.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledHeapByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameDecoderTest {
  private static final int MAX_FRAME_BYTES = 50 << 20;
  private static final Offer OFFER = Offer.of(true, true, 1024, MAX_FRAME_BYTES, 0);
  private static final byte[] HANDSHAKE = write(Codec.forHandshake(), OFFER.toInfo());

  private final EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder(OFFER));
  private final Codec peer = new Codec(OFFER.agreeWith(OFFER));

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 10_000})
  void theCodecComesFirstAndThenCommandsHoweverTheBytesAreSplit(int chunkBytes) {
    ByteBuf stream = Unpooled.buffer().writeBytes(HANDSHAKE);
    List<Command> commands = List.of(send(message()), new KeepAliveInfo(), send(message()));
    commands.forEach(command -> peer.write(command, stream));

    feed(ByteBufUtil.getBytes(stream), chunkBytes);

    assertThat(channel.<Codec>readInbound().agreement()).isEqualTo(peer.agreement());
    assertThat(channel.inboundMessages()).containsExactlyElementsOf(commands);
  }

  // "GET ", a TLS hello, a long frame, another type, and another magic.
  @ParameterizedTest
  @ValueSource(
      strings = {"47455420", "16030102", "00010000", "000001000a", "00000100014163746976654d58"})
  void anythingButAHandshakeIsRefusedAtItsFirstBytes(String hex) {
    assertThatThrownBy(() -> feed(HexFormat.of().parseHex(hex), 100))
        .isInstanceOf(MalformedFrameException.class)
        .hasMessageContaining("not an OpenWire handshake");
  }

  @ParameterizedTest
  @ValueSource(ints = {MAX_FRAME_BYTES + 1, Integer.MAX_VALUE, 0, -1})
  void aBadLengthIsRefusedAtOnceAndNothingAfterItIsRead(int length) {
    feed(HANDSHAKE, 1_000);
    channel.readInbound();
    assertThatThrownBy(() -> channel.writeInbound(Unpooled.copyInt(length)))
        .isInstanceOf(MalformedFrameException.class)
        .hasMessageContaining("claims " + length);

    feed(write(peer, new KeepAliveInfo()), 1_000);
    assertThat(channel.inboundMessages()).isEmpty();
  }

  @Test
  void aLargeFrameTakesRoomInProportionToTheBytesThatHaveCome() {
    var allocator = new CountingAllocator();
    channel.config().setAllocator(allocator);
    feed(HANDSHAKE, 1_000);
    channel.readInbound();
    byte[] body = new byte[48 << 20];
    new Random(1).nextBytes(body);
    byte[] frame = write(peer, send(message().content(body)));

    feed(Arrays.copyOf(frame, 1_000), 100);
    assertThat(allocator.allocatedBytes).isLessThan(10_000);
    feed(Arrays.copyOfRange(frame, 1_000, frame.length), 65_536);

    assertThat(Arrays.mismatch(channel.<WireMessage>readInbound().message().content(), body))
        .isEqualTo(-1);
    assertThat(allocator.allocatedBytes).isLessThan(3L * body.length);
  }

  private void feed(byte[] bytes, int chunkBytes) {
    for (int at = 0; at < bytes.length; at += chunkBytes) {
      channel.writeInbound(
          Unpooled.wrappedBuffer(
              Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + chunkBytes))));
    }
  }

  private static final class CountingAllocator extends AbstractByteBufAllocator {
    long allocatedBytes;

    @Override
    protected ByteBuf newHeapBuffer(int initialCapacity, int maxCapacity) {
      return new UnpooledHeapByteBuf(this, initialCapacity, maxCapacity) {
        @Override
        protected byte[] allocateArray(int capacity) {
          allocatedBytes += capacity;
          return new byte[capacity];
        }
      };
    }

    @Override
    protected ByteBuf newDirectBuffer(int initialCapacity, int maxCapacity) {
      return newHeapBuffer(initialCapacity, maxCapacity);
    }

    @Override
    public boolean isDirectBufferPooled() {
      return false;
    }
  }
}

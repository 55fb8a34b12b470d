package io.heraldmq.openwire;

import static io.heraldmq.openwire.Frames.CONSUMER;
import static io.heraldmq.openwire.Frames.agreement;
import static io.heraldmq.openwire.Frames.message;
import static io.heraldmq.openwire.Frames.read;
import static io.heraldmq.openwire.Frames.send;
import static io.heraldmq.openwire.Frames.stockFormat;
import static io.heraldmq.openwire.Frames.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.message.Destination;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MalformedFrameTest {
  private static final Agreement LOOSE = agreement(12, false, 1024, true);

  @ParameterizedTest
  @CsvSource({
    "1,false,0",
    "1,true,64",
    "9,true,0",
    "12,false,0",
    "12,false,64",
    "12,true,0",
    "12,true,64"
  })
  void aDamagedFrameIsReadOrRefusedAndNothingElse(int version, boolean tight, int cacheSlots) {
    Agreement agreement = agreement(version, tight, cacheSlots, true);
    var random = new Random(agreement.hashCode());
    var generator = new CommandGenerator(agreement.hashCode(), version);
    int accepted = 0;
    int refused = 0;
    for (int round = 0; round < 10; round++) {
      for (Command command : generator.oneOfEach()) {
        byte[] frame = write(new Codec(agreement), command);
        for (int attempt = 0; attempt < 30; attempt++) {
          try {
            read(new Codec(agreement), damage(frame, random));
            accepted++;
          } catch (MalformedFrameException expected) {
            refused++;
          }
        }
      }
    }
    assertThat(accepted).isGreaterThan(1000);
    assertThat(refused).isGreaterThan(1000);
  }

  private static byte[] damage(byte[] frame, Random random) {
    byte[] copy =
        Arrays.copyOf(
            frame, random.nextInt(8) == 0 ? random.nextInt(5, frame.length) : frame.length);
    for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
      int at = random.nextInt(4, copy.length);
      copy[at] =
          (byte) (random.nextBoolean() ? random.nextInt() : copy[at] ^ (1 << random.nextInt(8)));
    }
    return copy;
  }

  // Type 04 is a SessionInfo: an ID and a flag, then is-new, slot, present and the nested type.
  @ParameterizedTest
  @CsvSource({
    "c8 00000001 00, Unknown type 200",
    "00, Unknown type 0",
    "64 01 0001 41, Destination stands where",
    "04 000000, past the end",
    "04 00000001 00 00 0005, slot 5 is empty",
    "04 00000001 00 00 ffff, slot -1 is empty",
    "04 00000001 00 01 0400 00, slot 1024 is not among",
    "04 00000001 00 01 fffe 00, slot -2 is not among",
    "04 00000001 00 01 0000 00, no session ID",
    "04 00000001 00 01 0000 01 64 01 0001 41, Destination stands where",
    "04 00000001 00 01 0000 01 79 01 0002 c341, not valid modified UTF-8",
    "0c 00000001 00 01 0000 01 0a 00000001 00, KeepAliveInfo stands where",
    "14 00000001 00 01 0000 01 7a 01 0001 41 0000000000000001 0000000000000001 00 0000, wrong type",
    "21 00000001 00 00000001 01 7fff, past the end"
  })
  void theRefusalNamesTheFault(String hex, String fault) {
    assertRefused(HexFormat.of().parseHex("00000000" + hex.replace(" ", "")), fault);
  }

  @Test
  void aBodyLongerThanItsFrameIsRefusedBeforeRoomIsMadeForIt() {
    byte[] frame = write(new Codec(LOOSE), send(message().content("BODY".getBytes(ISO_8859_1))));
    int lengthAt = new String(frame, ISO_8859_1).indexOf("BODY") - Integer.BYTES;
    for (int length : List.of(Integer.MAX_VALUE, -1)) {
      assertRefused(ByteBuffer.wrap(frame).putInt(lengthAt, length).array(), "past the end");
    }
  }

  @Test
  void aFrameIsNotCompletedFromTheBytesAfterIt() {
    ByteBuf buffer = Unpooled.buffer();
    var codec = new Codec(LOOSE);
    codec.write(new Response(7), buffer);
    assertThatThrownBy(() -> codec.read(buffer, 4, buffer.getInt(0) - 1))
        .isInstanceOf(MalformedFrameException.class);
  }

  @Test
  void endlessNestingIsRefused() {
    String level = "20" + "00000001" + "00" + "00000001" + "01";
    assertRefused(HexFormat.of().parseHex("00000000" + level.repeat(30_000)), "nested over");
  }

  @Test
  void anEndlessChainOfCausesIsRefused() {
    String cause = "01" + "00" + "00" + "0000";
    assertRefused(HexFormat.of().parseHex("00000000100000000100" + cause.repeat(30_000)), "causes");
  }

  @Test
  void aPeerCannotFillItsCacheWithLongNames() throws Exception {
    var stock = stockFormat(LOOSE);
    var codec = new Codec(LOOSE);
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 100; i++) {
                var pull = new MessagePull(CONSUMER, Destination.queue(i + "x".repeat(60_000)), 0);
                read(codec, write(stock, StockStructures.of(pull)));
              }
            })
        .isInstanceOf(MalformedFrameException.class)
        .hasMessageContaining("cached IDs");
  }

  private static void assertRefused(byte[] frame, String fault) {
    assertThatThrownBy(() -> read(new Codec(LOOSE), frame))
        .isInstanceOf(MalformedFrameException.class)
        .hasMessageContaining(fault);
  }
}

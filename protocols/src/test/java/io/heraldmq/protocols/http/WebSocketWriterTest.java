package io.heraldmq.protocols.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebSocketWriterTest {
  private static final String CATS = Character.toString(0x1F408).repeat(10_000);

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "ab", "abc"})
  void aLongTextIsTextWhereverItsCharactersLie(String start) {
    assertThat(goesAsText((start + CATS).getBytes(UTF_8))).isTrue();
  }

  @Test
  void oneWrongOrMissingByteMakesItBinary() {
    byte[] bytes = CATS.getBytes(UTF_8);
    assertThat(goesAsText(Arrays.copyOf(bytes, bytes.length - 1))).isFalse();

    bytes[20_001] = 'a';
    assertThat(goesAsText(bytes)).isFalse();
  }

  private static boolean goesAsText(byte[] bytes) {
    var channel = new EmbeddedChannel(new WebSocketWriter(true));
    channel.writeOutbound(Unpooled.wrappedBuffer(bytes));
    return channel.readOutbound() instanceof TextWebSocketFrame;
  }
}

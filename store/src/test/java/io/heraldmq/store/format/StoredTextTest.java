package io.heraldmq.store.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StoredTextTest {
  @Test
  void wholeCharactersAreUtf8() {
    for (String text : List.of("", "\0", "ÿ", "größe \uD83D\uDE00")) {
      byte[] stored = new ByteWriter().text(text).toBytes();

      assertThat(stored).isEqualTo(new ByteWriter().bytes(text.getBytes(UTF_8)).toBytes());
      assertThat(new ByteReader(stored).text()).isEqualTo(text);
    }
  }

  @Test
  void halfACharacterIsKept() {
    for (String text : List.of("\uD83D", "\uDE00\uD83D", "a\uDE00ß", "\uD83D\uDE00\uD83D")) {
      var in = new ByteReader(new ByteWriter().text(text).text("next").toBytes());

      assertThat(List.of(in.text(), in.text())).containsExactly(text, "next");
    }
  }
}

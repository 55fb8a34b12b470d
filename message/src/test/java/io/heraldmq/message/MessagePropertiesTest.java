package io.heraldmq.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.activemq.util.MarshallingSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagePropertiesTest {
  private final Random random = new Random(1);

  @Test
  void writesTheStockClientsBytesAndReadsThemBack() throws IOException {
    for (int i = 0; i < 500; i++) {
      Map<String, Object> values = randomMap(0);
      byte[] stock = stockEncode(values);

      assertThat(MessageProperties.encode(values)).isEqualTo(stock);
      assertThat(stockEncode(MessageProperties.decode(stock))).isEqualTo(stock);
      Map<String, Object> oneByOne = new LinkedHashMap<>();
      values.keySet().forEach(name -> oneByOne.put(name, MessageProperties.get(stock, name)));
      assertThat(stockEncode(oneByOne)).isEqualTo(stock);
      assertThat(MessageProperties.get(stock, "absent")).isNull();
    }
  }

  @Test
  void damagedBytesAreEitherRefusedOrReadableByTheStockClient() throws IOException {
    int refused = 0;
    for (int i = 0; i < 3_000; i++) {
      byte[] bytes = MessageProperties.encode(randomMap(0));
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      Throwable refusal = catchThrowable(() -> MessageProperties.validate(bytes));
      if (refusal == null) {
        assertThat(MessageProperties.decode(bytes).isEmpty())
            .isEqualTo(stockDecode(bytes).isEmpty());
      } else {
        assertThat(refusal).isInstanceOf(MalformedPropertiesException.class);
        refused++;
      }
    }
    assertThat(refused).isBetween(500, 2_900);
  }

  @Test
  void everyTruncationIsRefused() {
    byte[] whole = MessageProperties.encode(Map.of("a", List.of(1L, "é", Map.of("b", 2.0f))));
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> MessageProperties.validate(cut))
          .isInstanceOf(MalformedPropertiesException.class);
      assertThatThrownBy(() -> MessageProperties.get(cut, "a"))
          .isInstanceOf(MalformedPropertiesException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "00000001 000161 63, byte 7: unknown type 99",
    "00000001 000161 0a 7fffffff, byte 12: needs 2147483647 more bytes but has 0",
    "00000001 000161 0c fffffffe, byte 8: negative length -2",
    "00000001 000161 09 0001c3, byte 10: the text is not modified UTF-8",
    "00000001 000180 00, byte 6: the text is not modified UTF-8",
    "00000000 00, byte 4: more bytes follow the last property",
  })
  void aRefusalNamesTheCauseAndThePlace(String bytes, String expected) {
    assertThatThrownBy(() -> MessageProperties.validate(hex(bytes)))
        .hasMessage("Malformed properties at " + expected);
  }

  @Test
  void nestingStopsAtADepthThatTheStockClientReads() throws IOException {
    Map<String, Object> deepest = Map.of();
    for (int depth = 1; depth < MessageProperties.MAX_DEPTH; depth++) {
      deepest = Map.of("in", deepest);
    }
    byte[] bytes = MessageProperties.encode(deepest);
    assertThat(MessageProperties.decode(bytes)).isEqualTo(deepest).isEqualTo(stockDecode(bytes));

    Map<String, Object> tooDeep = Map.of("in", deepest);
    assertThatIllegalArgumentException().isThrownBy(() -> MessageProperties.encode(tooDeep));
    assertThatThrownBy(() -> MessageProperties.validate(stockEncode(tooDeep)))
        .hasMessageContaining("nest more than 64 deep");
  }

  @Test
  void theLastOfARepeatedNameWinsAndRemovalTakesThemAll() throws IOException {
    byte[] twice = hex("00000002 000161 0201 000161 0202");

    assertThat(MessageProperties.get(twice, "a")).isEqualTo((byte) 2);
    assertThat(MessageProperties.decode(twice)).isEqualTo(stockDecode(twice));
    assertThat(MessageProperties.without(twice, Set.of("a"))).isNull();
  }

  @Test
  void changesLeaveTheOtherEntriesBytesAlone() {
    // Decoding and encoding again would give "a" the short form of a string.
    String kept = "000161 0d 0000000178";
    byte[] bytes = hex("00000002 000162 0201" + kept);

    assertThat(MessageProperties.with(bytes, Map.of("b", true)))
        .isEqualTo(hex("00000002" + kept + "000162 0101"));
    assertThat(MessageProperties.without(bytes, Set.of("b", "c")))
        .isEqualTo(hex("00000001" + kept));
  }

  @Test
  void nullBytesAndANullMapHoldNothing() {
    for (byte[] none : new byte[][] {null, hex("ffffffff")}) {
      assertThat(MessageProperties.decode(none)).isEmpty();
      assertThat(MessageProperties.get(none, "a")).isNull();
      assertThat(MessageProperties.without(none, Set.of("a"))).isNull();
      assertThat(MessageProperties.with(none, Map.of("a", true)))
          .isEqualTo(hex("00000001 000161 0101"));
    }
  }

  @Test
  void whatHasNoEncodingIsRefused() {
    for (Map<String, ?> values :
        List.<Map<String, ?>>of(
            Map.of("a", Set.of()), Map.of("a", Map.of(1, 2)), Map.of("n".repeat(65_536), 1))) {
      assertThatIllegalArgumentException().isThrownBy(() -> MessageProperties.encode(values));
    }
  }

  private Map<String, Object> randomMap(int depth) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int left = random.nextInt(6); left > 0; left--) {
      map.put(randomText(random.nextInt(4)), randomValue(depth));
    }
    return map;
  }

  private Object randomValue(int depth) {
    return switch (random.nextInt(depth < 3 ? 14 : 12)) {
      case 0 -> null;
      case 1 -> random.nextBoolean();
      case 2 -> (byte) random.nextInt();
      case 3 -> (char) random.nextInt();
      case 4 -> (short) random.nextInt();
      case 5 -> random.nextInt();
      case 6 -> random.nextLong();
      case 7 -> random.nextDouble();
      case 8 -> random.nextFloat();
      case 9 -> randomText(random.nextInt(20));
      case 10 -> randomText(random.nextInt(10) == 0 ? 8_189 + random.nextInt(4) : 1);
      case 11 -> new byte[random.nextInt(100)];
      case 12 -> randomMap(depth + 1);
      default -> new ArrayList<>(randomMap(depth + 1).values());
    };
  }

  private String randomText(int length) {
    String alphabet = "ab\0é€😀";
    var text = new StringBuilder();
    random.ints(length, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
    return text.toString();
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  private static byte[] stockEncode(Map<String, Object> values) throws IOException {
    var bytes = new ByteArrayOutputStream();
    MarshallingSupport.marshalPrimitiveMap(values, new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  private static Map<String, Object> stockDecode(byte[] bytes) throws IOException {
    return MarshallingSupport.unmarshalPrimitiveMap(
        new DataInputStream(new ByteArrayInputStream(bytes)));
  }
}

package io.heraldmq.message.selector;

import static io.heraldmq.message.selector.Samples.selects;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.message.Message;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SelectorTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          color = = 'red'         | 9: expected a value but found '='
          color =                 | 8: expected a value but found the end
          color 'red'             | 7: expected an operator but found a string
          color = 'red            | 9: the string is not closed
          a /* b                  | 3: the comment is not closed
          a != 1                  | 3: unexpected character '!'
          a = ‘b’                 | 5: unexpected character U+2018
          (a = 1                  | 7: expected ')' but found the end
          a AND b + 1             | 7: expected a condition but found a value
          a = NULL                | 5: NULL cannot be compared; use IS NULL or IS NOT NULL
          a > 'b'                 | 5: only numbers can be compared with <, <=, >, >= or BETWEEN
          a IN (1)                | 7: expected a string but found '1'
          'a' IN ('a')            | 1: IN needs the name of a property or header on its left
          a NOT = 1               | 7: expected LIKE, IN or BETWEEN but found '='
          a LIKE 'b' ESCAPE ''    | 19: ESCAPE takes exactly one character
          a = 08                  | 5: '08' is not octal
          a = 9223372036854775808 | 5: '9223372036854775808' does not fit in 64 bits
          a = b = c = d = e = f   | 19: more than 4 comparisons in a row
          a OR upper(b)           | 6: unknown function 'upper'
          SPLIT(a)                | 1: SPLIT takes 2 or 3 arguments, not 1
          REGEX('(', a)           | 7: bad regular expression: Unclosed group
          a OR xpath '/b'         | 6: XPATH selectors are not supported
          XQUERY '/b'             | 1: XQUERY selectors are not supported
          convert_string_expressions:a b | 30: expected an operator but found 'b'
          """)
  void aRefusalGivesTheColumnAndTheCause(String selector, String expected) {
    assertThatThrownBy(() -> Selector.parse(selector))
        .isInstanceOf(InvalidSelectorException.class)
        .hasMessage("Invalid selector at column " + expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n > 5                               | 5
          n >= 5                              | 4
          5 < n                               | 5
          -5 <= n                             | -6
          a AND n > 5 AND (n >= 9 AND n > 7)  | 8
          convert_string_expressions:n > 0x10 | 16
          n >= -9223372036854775808           |
          n > 5 OR a                          |
          NOT n > 5                           |
          n < 5                               |
          5 > n                               |
          n > 5.5                             |
          n + 1 > 5                           |
          m > 5                               |
          """)
  void aLowerBoundComesOnlyFromAComparisonThatMustHold(String selector, Long bound)
      throws Exception {
    assertThat(Selector.parse(selector).lowerBound("n"))
        .isEqualTo(bound == null ? OptionalLong.empty() : OptionalLong.of(bound));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "convert_string_expressions:"})
  void aBlankSelectorSelectsEverythingAndKeepsItsText(String text) throws Exception {
    assertThat(selects(text, Map.of())).isTrue();
    assertThat(Selector.parse(text).text()).isEqualTo(text);
  }

  @Test
  void notBindsLooserThanAComparisonAndTighterThanAnd() throws Exception {
    assertThat(selects("NOT a IS NULL AND NOT a LIKE 'x'", Map.of("a", "b"))).isTrue();
    assertThat(selects("NOT a AND b", Map.of("a", false, "b", false))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"'(', ')'", "'NOT ', ''", "'+', ''", "'MAKELIST(', ')'", "'b OR a AND a = (', ')'"})
  void nestingStopsAtTheLimit(String open, String close) throws Exception {
    assertThat(selects(open.repeat(128) + "a" + close.repeat(128) + " = a OR a", Map.of("a", true)))
        .isTrue();
    for (int depth : new int[] {129, 30_000}) {
      assertThatThrownBy(() -> Selector.parse(open.repeat(depth) + "a" + close.repeat(depth)))
          .hasMessageEndingWith("nested more than 128 deep");
    }
  }

  @Test
  void flatChainsMayBeAnyLength() throws Exception {
    int length = 50_000;
    Map<String, ?> values = Map.of("n", 1, "s", "x", "padding", "p".repeat(100_000));

    assertThat(selects("(n = 0) OR ".repeat(length) + "n = 1", values)).isTrue();
    assertThat(selects("NOT n = 0 AND ".repeat(length) + "n = 1", values)).isTrue();
    assertThat(selects("n * 2 - n + ".repeat(length) + "0 = " + length, values)).isTrue();
    assertThat(selects("s + ".repeat(length) + "'y' LIKE 'x%xy'", values)).isTrue();
    assertThat(selects("s IN (" + "'a', ".repeat(length) + "'x')", values)).isTrue();
    assertThat(Selector.parse("n > 1 AND ".repeat(length) + "n > 2").lowerBound("n")).hasValue(2);
  }

  @Test
  void likeStaysQuickWithManyWildcardsAndLongText() throws Exception {
    Map<String, ?> values = Map.of("s", "a".repeat(5_000_000) + "z");

    assertThat(selects("s NOT LIKE '" + "%a".repeat(1_000) + "%b'", values)).isTrue();
    assertThat(selects("s LIKE '%z'", values)).isTrue();
  }

  @Test
  void aMessageThatTakesTooMuchWorkIsNotSelected() throws Exception {
    Map<String, ?> values = Map.of("s", "a".repeat(400_000));

    assertThat(selects("s + s <> ''", values)).isTrue();
    assertThat(selects("s + s + s <> '' OR TRUE", values)).isFalse();
    assertThat(selects("s LIKE '%" + "a".repeat(50_000) + "b' OR TRUE", values)).isFalse();
  }

  @Test
  void malformedPropertiesSelectNothing() throws Exception {
    Message damaged = Samples.message(Map.of()).toBuilder().properties(new byte[] {1}).build();

    assertThat(Selector.parse("a IS NULL").matches(damaged, 0)).isFalse();
  }
}

package io.heraldmq.message.selector;

import static io.heraldmq.message.selector.Samples.selects;
import static io.heraldmq.message.selector.Samples.several;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RegexFunctionsTest {
  private static final String[] REGEX_PARTS =
      """
      a a b . ( ( ) ) (?: (?= (?! (?<= (?<! (?> (?<n> (?i) | * + ? {2} {0,1} [ [^ ] ] && - ^ $
      \\b \\1 \\k<n> \\Q \\E \\( \\\\ \\w \\p{L} \\x{61} \\c[ [(?] [|*] (a|b) (a*)"""
          .split("\\s");

  @Test
  void meteringChangesNoResult() throws Exception {
    var random = new Random(1);
    var selector =
        Selector.parse(
            "REGEX(r, s) = found AND REPLACE(s, r, '<$0>') = replaced AND SPLIT(s, r, n) = parts");
    int compared = 0;
    for (int i = 0; i < 30_000; i++) {
      String regex = several(random, 7, REGEX_PARTS);
      String text = several(random, 6, "a", "a", "b", "A", "(", "=", "]", " ");
      int limit = random.nextInt(5) - 1;
      Pattern pattern;
      try {
        pattern = Pattern.compile(regex);
      } catch (PatternSyntaxException e) {
        continue;
      }
      Map<String, ?> values =
          Map.of(
              "r",
              regex,
              "s",
              text,
              "n",
              limit,
              "found",
              pattern.matcher(text).find(),
              "replaced",
              pattern.matcher(text).replaceAll("<$0>"),
              "parts",
              List.of(pattern.split(text, limit)));
      assertThat(selector.matches(Samples.message(values), 0)).as("%s", values).isTrue();
      compared++;
    }
    assertThat(compared).isGreaterThan(5_000);
  }

  static Stream<String> costlyExpressions() {
    return Stream.of(
        "(.*a){20}b",
        "(|)".repeat(60) + "(?!)",
        "^?".repeat(60) + "(?!)",
        "{0,1}".repeat(60) + "(?!)",
        "\\Q[\\E" + "?" + "(|)".repeat(60) + "(?!)",
        "((^{2000000000}){2000000000}){2000000000}",
        "((((^{99}){99}){99}){99}){99}");
  }

  @ParameterizedTest
  @MethodSource("costlyExpressions")
  void aSearchIsAbandonedWhenItsStepsRunOut(String regex) throws Exception {
    Map<String, ?> values = Map.of("s", "a".repeat(60), "r", regex);
    for (String call : List.of("REGEX(r, s)", "SPLIT(s, r)", "REPLACE(s, '" + regex + "', '')")) {
      assertThat(selects(call + " IS NULL OR TRUE", values)).as(call).isFalse();
    }
  }

  @Test
  void aSearchThatOverflowsTheStackSelectsNothing() throws Exception {
    assertThat(selects("REGEX('(a|b)*', s)", Map.of("s", "ab".repeat(50)))).isTrue();
    assertThat(selects("REGEX('(a|b)*', s)", Map.of("s", "ab".repeat(100_000)))).isFalse();
  }

  @Test
  void replacementCannotGrowTextWithoutBound() throws Exception {
    String growing = "REPLACE(".repeat(30) + "'a'" + ", '.+', '$0$0$0$0')".repeat(30);

    assertThat(selects(growing + " <> ''", Map.of())).isFalse();
  }

  @Test
  void aBadExpressionOrReplacementInTheMessageIsUnknown() throws Exception {
    Map<String, ?> values = Map.of("open", "(", "group", "$7");

    assertThat(selects("SPLIT('a', open) IS NULL", values)).isTrue();
    assertThat(selects("REPLACE('a', 'a', group) IS NULL", values)).isTrue();
  }

  @Test
  void anOverlongExpressionIsRefused() throws Exception {
    String longest = "a".repeat(4_096);

    assertThat(selects("REGEX('" + longest + "', s)", Map.of("s", longest))).isTrue();
    assertThatThrownBy(() -> Selector.parse("REGEX('" + longest + "a', s)"))
        .hasMessageEndingWith("It has more than 4096 characters");
  }
}

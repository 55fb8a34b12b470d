package io.heraldmq.message;

import static io.heraldmq.message.Destination.queue;
import static io.heraldmq.message.Destination.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DestinationPatternTest {
  @ParameterizedTest
  @CsvSource({
    "a.b, a.b, true",
    "a.b, a.B, false",
    "a.b, a.bc, false",
    "a.b, a, false",
    "a.b, a.b.c, false",
    "a.*, a.b, true",
    "a.*, a, false",
    "a.*, a.b.c, false",
    "*.b.*, a.b.c, true",
    "a.>, a, true",
    "a.>, a.b.c, true",
    "a.>, ab, false",
    "a.*.>, a, false",
    ">, a.b, true",
    "a*, ab, false",
  })
  void wildcardsStandForWholeSegments(String pattern, String name, boolean matches) {
    assertThat(pattern(pattern).matches(queue(name))).isEqualTo(matches);
  }

  @Test
  void aPatternMatchesItsOwnKindOnly() {
    assertThat(pattern(">").matches(topic("a"))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"a.*, true", "a.>, true", "a.b, false", "a*.b>, false"})
  void onlyAWholeSegmentIsAWildcard(String pattern, boolean hasWildcard) {
    assertThat(pattern(pattern).hasWildcard()).isEqualTo(hasWildcard);
  }

  @Test
  void narrowerPatternsSortFirst() {
    assertThat(
            Stream.of(">", "a.>", "*.b", "a.b.>", "a.b", "a.*")
                .map(DestinationPatternTest::pattern)
                .sorted(DestinationPattern.MOST_SPECIFIC_FIRST)
                .map(pattern -> pattern.source().name()))
        .containsExactly("a.b", "a.b.>", "a.*", "a.>", "*.b", ">");
  }

  private static DestinationPattern pattern(String name) {
    return new DestinationPattern(queue(name));
  }
}

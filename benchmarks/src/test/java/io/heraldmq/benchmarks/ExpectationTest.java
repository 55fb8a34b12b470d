package io.heraldmq.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpectationTest {
  private final Outcomes outcomes = new Outcomes();

  @BeforeEach
  void measure() {
    for (double rate : new double[] {900, 100, 300}) {
      outcomes.of("herald").add(Metric.RATE, rate);
    }
    outcomes.of("classic").add(Metric.RATE, 150);
  }

  @ParameterizedTest
  @CsvSource({
    "durable-1.rate>=300, true",
    "durable-1.rate>=301, false",
    "durable-1.rate<=299, false",
    "durable-1.rate >= 2 * classic, true",
    "durable-1.rate>=2.1*classic, false"
  })
  void theMedianIsHeldAgainstANumberOrAPeer(String text, boolean met) {
    assertThat(isMet(text)).isEqualTo(met);
  }

  @ParameterizedTest
  @ValueSource(strings = {"durable-1.p99<=1000", "durable-1.rate>=0*artemis"})
  void aMissingFigureMeetsNoBound(String text) {
    assertThat(isMet(text)).isFalse();
  }

  @Test
  void aBrokerThatFailedACheckMeetsNoBound() {
    outcomes.of("herald").fail("message 7 came twice");
    assertThat(isMet("durable-1.rate>=1")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"durable-1.rate>2", "durable-2.rate>=2", "durable-1.speed>=2"})
  void aMistypedExpectationIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Expectation.parse(text));
  }

  private boolean isMet(String text) {
    return Expectation.parse(text).judge("herald", outcomes).met();
  }
}

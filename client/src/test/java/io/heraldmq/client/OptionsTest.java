package io.heraldmq.client;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OptionsTest {
  @Test
  void aBadEscapeIsNamedWithoutQuotingThePassword() {
    assertThatThrownBy(() -> new Options("jms.password=50%off"))
        .hasMessage("In the option jms.password, write % as %25")
        .hasNoCause();
  }
}

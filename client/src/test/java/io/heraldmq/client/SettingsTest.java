package io.heraldmq.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "failover:(tcp://a:1,ssl://b_b)?jms.clientID=x%26y",
        "failover://(tcp://a:1?connectionTimeout=5, nio+ssl://b_b)?nested.verifyHostName=false&jms.clientID=x%26y",
        " FAILOVER:tcp://a:1,ssl://b_b?jms.clientID=x%26y"
      })
  void eachSpellingOfAFailoverUrlIsRead(String url) {
    Settings settings = Settings.of(url);

    assertThat(settings.addresses()).hasToString("[a:1, b_b:61616]");
    assertThat(settings.addresses()).extracting(Address::tls).containsExactly(false, true);
    assertThat(settings.clientId()).isEqualTo("x&y");
    assertThat(settings.failover().backoff().mostTries()).isEqualTo(Long.MAX_VALUE);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:61616, must look like",
    "udp://localhost, must look like",
    "tcp://a:70000, must look like",
    "failover:(), must look like",
    "tcp://a?jms.useAsyncSnd=true, Unknown option jms.useAsyncSnd",
    "tcp://a?randomize=false, Unknown option randomize",
    "tcp://a?jms.useAsyncSend=yes, must be true or false",
    "tcp://a?jms.sendTimeout=-4, must be a whole number"
  })
  void aMistakeIsNamed(String url, String words) {
    assertThatThrownBy(() -> new HeraldConnectionFactory(url))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(words);
  }

  @Test
  void aRedeliveryPauseGrowsUpToItsLimit() {
    String option = "&jms.redeliveryPolicy.";
    Backoff backoff =
        Settings.of(
                "tcp://a?"
                    + option
                    + "useExponentialBackOff=true"
                    + option
                    + "maximumRedeliveryDelay=30000")
            .receiving()
            .redelivery();

    assertThat(List.of(1, 2, 3, 900))
        .map(backoff::pauseMillis)
        .containsExactly(1_000L, 5_000L, 25_000L, 30_000L);
  }
}

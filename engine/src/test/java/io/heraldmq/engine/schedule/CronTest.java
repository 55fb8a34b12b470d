package io.heraldmq.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import org.apache.activemq.broker.scheduler.CronParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          * * * * *        | 2027-01-01T00:01
          5-50/15 * * * *  | 2027-01-01T00:15
          0 0 */2 * *      | 2027-01-02T00:00
          0 0 1 */3 *      | 2027-03-01T00:00
          0 12 ? * 1       | 2027-01-04T12:00
          0 12 13 * 1      | 2027-01-04T12:00
          0 0 * * 7        | 2027-01-03T00:00
          0 0 * feb Mon    | 2027-02-01T00:00
          0 0 29 2 *       | 2028-02-29T00:00
          """)
  void theNextTimeAfterAFridayMidnight(String text, LocalDateTime expected) throws Exception {
    long from = Instant.parse("2027-01-01T00:00:30Z").toEpochMilli();

    assertThat(new Cron(text).nextAfter(from, ZoneOffset.UTC))
        .isEqualTo(expected.toInstant(ZoneOffset.UTC).toEpochMilli());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "* * * *",
        "* * * * * *",
        "61 * * * *",
        "60 * * * *",
        "*/0 * * * *",
        "9-3 * * * *",
        "0 0 30 2 *",
        "a * * * *",
        "1,,2 * * * *"
      })
  void aTextThatNamesNoTimeIsRefused(String text) {
    assertThatThrownBy(() -> new Cron(text).nextAfter(0, ZoneOffset.UTC))
        .isInstanceOf(BadScheduleException.class)
        .hasMessageContaining("'" + text + "'");
  }

  @Test
  void aDailyTimeRunsOnceOnTheDaysThatClocksChange() throws Exception {
    var daily = new Cron("30 2 * * *");
    ZoneId berlin = ZoneId.of("Europe/Berlin");

    assertThat(daily.nextAfter(millis("2027-03-28T00:00+01:00"), berlin))
        .isEqualTo(millis("2027-03-28T03:30+02:00"));
    assertThat(daily.nextAfter(millis("2027-10-31T02:30+02:00"), berlin))
        .isEqualTo(millis("2027-11-01T02:30+01:00"));
  }

  @Test
  void aTimeInEveryHourAlsoRunsInTheHourThatComesTwice() throws Exception {
    var halfHourly = new Cron("*/30 * * * *");
    long time = millis("2027-10-31T01:30+02:00");
    for (int i = 0; i < 8; i++) {
      long next = halfHourly.nextAfter(time, ZoneId.of("Europe/Berlin"));
      assertThat(next - time).isEqualTo(30 * 60_000);
      time = next;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*/5 * * * *",
        "7,20-25 * * * *",
        "5-50/15 * * * *",
        "30 */6 * * *",
        "0 9 * * 1-5",
        "15 3 10,20 * *",
        "0 0 1 */3 *"
      })
  void itAgreesWithTheStockClient(String text) throws Exception {
    var random = new Random(1);
    for (int i = 0; i < 100; i++) {
      // In January and February, when no zone changes its clocks.
      long from = millis("2027-01-02T00:00Z") + random.nextInt(20 * 86_400) * 1_000L;

      assertThat(new Cron(text).nextAfter(from, ZoneId.systemDefault()))
          .isEqualTo(CronParser.getNextScheduledTime(text, from));
    }
  }

  private static long millis(String time) {
    return OffsetDateTime.parse(time).toInstant().toEpochMilli();
  }
}

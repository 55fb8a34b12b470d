package io.heraldmq.cli.operate;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine;

/** Reads a time ago, such as {@code 1h30m}, or a date and time, as milliseconds of the epoch. */
final class Since implements CommandLine.ITypeConverter<Long> {
  private static final Pattern AGO =
      Pattern.compile("(?i)(?=.)(?:(\\d{1,9})d)?(?:(\\d{1,9})h)?(?:(\\d{1,9})m)?(?:(\\d{1,9})s)?");
  private static final List<TimeUnit> UNITS =
      List.of(TimeUnit.DAYS, TimeUnit.HOURS, TimeUnit.MINUTES, TimeUnit.SECONDS);

  @Override
  public Long convert(String text) {
    Matcher ago = AGO.matcher(text.replace(" ", ""));
    try {
      return Math.max(
          0,
          ago.matches()
              ? System.currentTimeMillis() - millisOf(ago)
              : instantOf(text).toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      throw new CommandLine.TypeConversionException(
          "give a time ago, as in 90s, 15m, 1h or 2d, or a time, as in 2027-01-31T03:00");
    }
  }

  private static long millisOf(Matcher ago) {
    return IntStream.range(0, UNITS.size())
        .filter(i -> ago.group(i + 1) != null)
        .mapToLong(i -> UNITS.get(i).toMillis(Long.parseLong(ago.group(i + 1))))
        .sum();
  }

  private static Instant instantOf(String text) {
    String time = text.strip().replace(' ', 'T');
    return Instant.from(
        DateTimeFormatter.ISO_DATE_TIME
            .withZone(ZoneId.systemDefault())
            .parse(time.contains("T") ? time : time + "T00:00"));
  }
}

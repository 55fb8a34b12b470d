package io.heraldmq.cli.operate;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Numbers, times and names as people read them. */
final class Words {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT);
  private static final List<String> BYTE_UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Words() {}

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    double scaled = (double) bytes / (1L << (10 * power));
    return String.format(Locale.ROOT, "%.1f %s", scaled, BYTE_UNITS.get(power - 1));
  }

  /** In its two largest units. */
  static String span(long millis) {
    Duration span = Duration.ofMillis(Math.max(0, millis));
    if (span.toDays() > 0) {
      return span.toDays() + "d " + span.toHoursPart() + "h";
    } else if (span.toHours() > 0) {
      return span.toHours() + "h " + span.toMinutesPart() + "m";
    } else if (span.toMinutes() > 0) {
      return span.toMinutes() + "m " + span.toSecondsPart() + "s";
    }
    return span.toSeconds() + "s";
  }

  /** In this machine's time zone. */
  static String time(long epochMillis) {
    return TIME.format(Instant.ofEpochMilli(epochMillis).atZone(ZoneId.systemDefault()));
  }

  /** As one gives it to a command, where a name is a queue's unless it says otherwise. */
  static String destination(String qualified) {
    return qualified.replaceFirst("^queue://", "");
  }

  /** A constant such as {@code DEAD_LETTERED}. */
  static String constant(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** Those that are not empty. */
  static String joined(String separator, String... parts) {
    return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(separator));
  }
}

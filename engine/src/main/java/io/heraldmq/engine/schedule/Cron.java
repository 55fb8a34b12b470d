package io.heraldmq.engine.schedule;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The five fields minute, hour, day of month, month and day of week. As in ActiveMQ, a step keeps
 * the values that it divides, so {@code 5-50/15} is 15, 30 and 45.
 */
public final class Cron {
  // The 29th of February can be eight years away.
  private static final int MOST_DAYS_AHEAD = 8 * 366;

  private record Field(String name, int first, int last, List<String> words) {}

  // ActiveMQ lets ranges run to minute 60 and hour 24, which never come.
  private static final List<Field> FIELDS =
      List.of(
          new Field("minute", 0, 60, List.of()),
          new Field("hour", 0, 24, List.of()),
          new Field("day of month", 1, 31, List.of()),
          new Field(
              "month",
              1,
              12,
              List.of(
                  "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV",
                  "DEC")),
          new Field("day of week", 0, 7, List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")));

  private final String text;
  private final BitSet minutes;
  private final BitSet hours;
  private final BitSet daysOfMonth;
  private final BitSet months;
  private final BitSet daysOfWeek;

  public Cron(String text) throws BadScheduleException {
    this.text = text;
    String[] parts = text.strip().toUpperCase(Locale.ROOT).split("\\s+", FIELDS.size() + 1);
    if (parts.length != FIELDS.size()) {
      throw bad("it needs five fields: minute, hour, day of month, month and day of week");
    }
    minutes = values(parts[0], FIELDS.get(0)).get(0, 60);
    hours = values(parts[1], FIELDS.get(1)).get(0, 24);
    daysOfMonth = values(parts[2], FIELDS.get(2));
    months = values(parts[3], FIELDS.get(3));
    daysOfWeek = values(parts[4], FIELDS.get(4));
    daysOfWeek.set(0, daysOfWeek.get(0) || daysOfWeek.get(7));
    daysOfWeek.clear(7);
  }

  /** The first matching minute after the given time. One that a clock change skips runs late. */
  public long nextAfter(long epochMillis, ZoneId zone) throws BadScheduleException {
    long next = nextOnWallClock(epochMillis, zone);
    ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.ofEpochMilli(epochMillis));
    if (change == null || !change.isOverlap() || hours.cardinality() < 24) {
      return next;
    }
    // What runs in every hour also runs in the one that a clock change repeats.
    long changeMillis = change.getInstant().toEpochMilli();
    return Math.min(next, nextOnWallClock(changeMillis - 1, change.getOffsetAfter()));
  }

  private long nextOnWallClock(long epochMillis, ZoneId zone) throws BadScheduleException {
    ZonedDateTime now = Instant.ofEpochMilli(epochMillis).atZone(zone);
    for (int days = 0; days <= MOST_DAYS_AHEAD && !minutes.isEmpty(); days++) {
      LocalDate day = now.toLocalDate().plusDays(days);
      int firstHour = days == 0 ? now.getHour() : 0;
      for (int hour = matches(day) ? hours.nextSetBit(firstHour) : -1;
          hour >= 0;
          hour = hours.nextSetBit(hour + 1)) {
        for (int minute = minutes.nextSetBit(0);
            minute >= 0;
            minute = minutes.nextSetBit(minute + 1)) {
          long candidate =
              ZonedDateTime.ofLocal(day.atTime(hour, minute), zone, now.getOffset())
                  .toInstant()
                  .toEpochMilli();
          if (candidate > epochMillis) {
            return candidate;
          }
        }
      }
    }
    throw bad("it names no time that ever comes");
  }

  /** If both day fields are restricted, either will do. */
  private boolean matches(LocalDate day) {
    boolean ofMonth = daysOfMonth.get(day.getDayOfMonth());
    boolean ofWeek = daysOfWeek.get(day.getDayOfWeek().getValue() % 7);
    boolean bothRestricted = daysOfMonth.cardinality() < 31 && daysOfWeek.cardinality() < 7;
    return months.get(day.getMonthValue())
        && (bothRestricted ? ofMonth || ofWeek : ofMonth && ofWeek);
  }

  private BitSet values(String list, Field field) throws BadScheduleException {
    var values = new BitSet();
    for (String item : list.split(",", -1)) {
      String[] rangeAndStep = item.split("/", 2);
      String[] ends = rangeAndStep[0].split("-", 2);
      boolean all = rangeAndStep[0].equals("*") || rangeAndStep[0].equals("?");
      int first = all ? field.first() : value(ends[0], field);
      int last = all ? field.last() : value(ends[ends.length - 1], field);
      int step =
          rangeAndStep.length == 1
              ? 1
              : value(rangeAndStep[1], new Field("step", 1, 60, List.of()));
      IntStream.rangeClosed(first, last).filter(value -> value % step == 0).forEach(values::set);
    }
    if (values.isEmpty()) {
      throw bad("no " + field.name() + " matches " + list);
    }
    return values;
  }

  private int value(String word, Field field) throws BadScheduleException {
    int value = word.matches("[0-9]{1,4}") ? Integer.parseInt(word) : -1;
    if (field.words().contains(word)) {
      value = field.first() + field.words().indexOf(word);
    }
    if (value < field.first() || value > field.last()) {
      throw bad("'%s' is no %s".formatted(word, field.name()));
    }
    return value;
  }

  private BadScheduleException bad(String cause) {
    return new BadScheduleException("The cron text '%s' is not valid: %s".formatted(text, cause));
  }
}

package io.heraldmq.engine.schedule;

import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a message's {@code AMQ_SCHEDULED_} properties ask for: a burst of 1 + {@code repeat}
 * deliveries, a period apart, after a delay. A cron text starts such a burst at each of its times.
 *
 * @param repeat {@link #FOR_EVER}, or how many deliveries follow the first
 */
public record Schedule(long delayMillis, long periodMillis, int repeat, @Nullable Cron cron) {
  public static final int FOR_EVER = -1;
  public static final String DELAY = "AMQ_SCHEDULED_DELAY";
  public static final String PERIOD = "AMQ_SCHEDULED_PERIOD";
  public static final String REPEAT = "AMQ_SCHEDULED_REPEAT";
  public static final String CRON = "AMQ_SCHEDULED_CRON";
  public static final Set<String> PROPERTIES = Set.of(DELAY, PERIOD, REPEAT, CRON);

  // Tens of thousands of years, and far from overflowing.
  private static final long LONGEST_MILLIS = 1L << 50;
  private static final int MOST_REPEATS_AT_ONCE = 1_000;
  private static final int LONGEST_CRON = 1_000;

  /** Null if the message asks for no schedule. */
  public static @Nullable Schedule of(Message message) throws BadScheduleException {
    byte[] properties = message.properties();
    if (properties == null) {
      return null;
    }
    Object delay = MessageProperties.get(properties, DELAY);
    Object period = MessageProperties.get(properties, PERIOD);
    Object cronText = MessageProperties.get(properties, CRON);
    if (delay == null && period == null && cronText == null) {
      return null;
    }
    long repeat = number(REPEAT, MessageProperties.get(properties, REPEAT), FOR_EVER);
    long periodMillis = number(PERIOD, period, 0);
    if (periodMillis == 0 && (repeat == FOR_EVER || repeat > MOST_REPEATS_AT_ONCE)) {
      throw new BadScheduleException(
          "More than %d repeats need an %s".formatted(MOST_REPEATS_AT_ONCE, PERIOD));
    }
    String text = cronText == null ? "" : cronText.toString();
    if (text.length() > LONGEST_CRON) {
      throw new BadScheduleException(
          "%s has more than %d characters".formatted(CRON, LONGEST_CRON));
    }
    Cron cron = text.isEmpty() ? null : new Cron(text);
    return new Schedule(
        number(DELAY, delay, 0), periodMillis, (int) Math.min(repeat, Integer.MAX_VALUE), cron);
  }

  public boolean recurs() {
    return repeat != 0 || cron != null;
  }

  /** When a burst that is planned now begins. With no delay, a period comes first. */
  public long firstDue(long nowMillis, ZoneId zone) throws BadScheduleException {
    if (cron != null) {
      return cron.nextAfter(nowMillis, zone) + delayMillis;
    }
    return nowMillis + (delayMillis > 0 ? delayMillis : periodMillis);
  }

  /** Whether a burst goes on after so many deliveries. */
  public boolean continuesAfter(long deliveries) {
    return repeat == FOR_EVER || deliveries <= repeat;
  }

  /**
   * The next time within a burst. Times that were missed, as while the broker was down, are gone.
   */
  public long nextDue(long lastDueMillis, long nowMillis) {
    long onTime = lastDueMillis + periodMillis;
    return onTime >= nowMillis ? onTime : nowMillis + periodMillis;
  }

  private static long number(String name, @Nullable Object value, long least)
      throws BadScheduleException {
    if (value == null) {
      return 0;
    }
    try {
      long number =
          value instanceof Number given
              ? given.longValue()
              : Long.parseLong(value.toString().strip());
      if (number >= least) {
        return Math.min(number, LONGEST_MILLIS);
      }
    } catch (NumberFormatException notANumber) {
      throw new BadScheduleException(
          "%s must be a whole number, but is '%s'".formatted(name, value));
    }
    throw new BadScheduleException(
        "%s must be %d or more, but is %s".formatted(name, least, value));
  }
}

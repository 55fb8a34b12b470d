package io.heraldmq.cli;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;

/** One line for each entry, its stack trace included: the time in UTC, the level and the text. */
final class LogLayout extends LayoutBase<ILoggingEvent> {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  @Override
  public String doLayout(ILoggingEvent entry) {
    String text = String.valueOf(entry.getFormattedMessage());
    if (entry.getThrowableProxy() != null) {
      text += ": " + ThrowableProxyUtil.asString(entry.getThrowableProxy()).strip();
    }
    return "%s %-5s %s%n"
        .formatted(TIME.format(entry.getInstant()), entry.getLevel(), OneLine.of(text));
  }
}

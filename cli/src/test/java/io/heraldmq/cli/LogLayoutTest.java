package io.heraldmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LogLayoutTest {
  @Test
  void clientTextCannotForgeALine() {
    assertThat(layOut(null, "é\r\nINFO fine\033[2J" + (char) 0x2028).lines())
        .containsExactly("1970-01-01T00:00:00.000Z WARN  client é\\r\\nINFO fine\\u001b[2J\\u2028");
  }

  @Test
  void stackTraceStaysOnTheLineOfItsEntry() {
    assertThat(layOut(new IllegalStateException("a\nb"), "x"))
        .hasLineCount(1)
        .contains("client x: java.lang.IllegalStateException: a\\nb", "LogLayoutTest");
  }

  private static String layOut(Throwable failure, String client) {
    var logger = new LoggerContext().getLogger("test");
    var entry =
        new LoggingEvent("", logger, Level.WARN, "client {}", failure, new Object[] {client});
    entry.setInstant(Instant.EPOCH);
    return new LogLayout().doLayout(entry);
  }
}

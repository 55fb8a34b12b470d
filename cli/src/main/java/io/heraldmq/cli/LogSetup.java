package io.heraldmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;

/** Sends the log to standard output. Logback finds this as a service, and so parses no XML. */
public final class LogSetup extends ContextAwareBase implements Configurator {
  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
    encoder.setContext(loggers);
    encoder.setCharset(UTF_8);
    encoder.setLayout(new LogLayout());
    encoder.start();

    var console = new ConsoleAppender<ILoggingEvent>();
    console.setContext(loggers);
    console.setEncoder(encoder);
    console.start();

    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(Level.toLevel(System.getProperty("herald.log.level"), Level.INFO));
    root.addAppender(console);
    // It reports every retry, with a stack trace. Herald says what matters in its own words.
    loggers
        .getLogger("org.apache.ratis")
        .setLevel(Level.toLevel(System.getProperty("herald.log.raft"), Level.OFF));
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }
}

package io.heraldmq.conformance.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.server.StartException;
import io.heraldmq.server.config.ConfigReader;
import io.heraldmq.server.config.ConfigReport;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** Herald inside the test's own JVM. */
final class InProcess implements Run {
  private final io.heraldmq.server.Broker broker;
  private boolean stopped;

  InProcess(Path config) throws StartException {
    ConfigReport report = new ConfigReader(new Properties(), Map.of(), null).read(config);
    broker =
        io.heraldmq.server.Broker.start(
            report.config().orElseThrow(() -> new AssertionError(report.findings())));
  }

  @Override
  public boolean isAlive() {
    return !stopped;
  }

  @Override
  public void stop() {
    stopped = true;
    broker.close();
    assertEquals(Optional.empty(), broker.awaitStop(), "The broker failed");
  }

  @Override
  public void discard() {
    stop();
  }
}

package io.heraldmq.conformance.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.Administration;
import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.server.BrokerHttp;
import io.heraldmq.server.StartException;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConfigReader;
import io.heraldmq.server.config.ConfigReport;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** Herald inside the test's own JVM. */
final class InProcess implements Run {
  private final io.heraldmq.server.Broker broker;
  private final HttpPort port;
  private final Admin admin;
  private boolean stopped;

  InProcess(Path file, String httpAddress) throws StartException {
    ConfigReport report = new ConfigReader(new Properties(), Map.of(), null).read(file);
    BrokerConfig config = report.config().orElseThrow(() -> new AssertionError(report.findings()));
    port =
        httpAddress.equals("none") ? null : BrokerHttp.open(config, HttpAddress.parse(httpAddress));
    var administration = new Administration(port);
    broker = io.heraldmq.server.Broker.start(config, port);
    admin = administration.attach(broker, config);
  }

  Admin admin() {
    return admin;
  }

  @Override
  public boolean isAlive() {
    return !stopped;
  }

  @Override
  public void stop() {
    stopped = true;
    broker.close();
    if (port != null) {
      port.close();
    }
    assertEquals(Optional.empty(), broker.awaitStop(), "The broker failed");
  }

  @Override
  public void discard() {
    stop();
  }
}

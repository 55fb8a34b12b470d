package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.store.StoreLimits;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link BareEngine} with the default settings. */
abstract class BareEngineScenarios {
  static final Destination ORDERS = Destination.queue("orders");

  BareEngine broker;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    broker = new BareEngine(folder, StoreLimits.NONE);
  }

  @AfterEach
  void stop() throws Exception {
    broker.close();
  }
}

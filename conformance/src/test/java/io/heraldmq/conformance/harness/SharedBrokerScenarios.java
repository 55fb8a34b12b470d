package io.heraldmq.conformance.harness;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Scenarios that take turns on one broker, which no other class uses. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class SharedBrokerScenarios extends Scenarios {
  /** Sets up the broker before it starts. */
  protected void configure() {}

  @BeforeAll
  protected void startBroker() throws Exception {
    configure();
    broker.start();
  }

  @AfterEach
  protected void closeClients() {
    broker.disconnectAll();
  }

  @AfterAll
  protected void closeBroker() throws Exception {
    broker.close();
  }
}

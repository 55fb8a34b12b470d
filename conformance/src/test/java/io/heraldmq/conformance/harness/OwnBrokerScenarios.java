package io.heraldmq.conformance.harness;

import org.junit.jupiter.api.AfterEach;

/** Scenarios that each set up and start a broker of their own. */
public abstract class OwnBrokerScenarios extends Scenarios {
  @AfterEach
  protected void closeBroker() throws Exception {
    broker.close();
  }
}

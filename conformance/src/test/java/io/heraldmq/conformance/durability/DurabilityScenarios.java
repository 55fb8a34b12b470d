package io.heraldmq.conformance.durability;

import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import org.junit.jupiter.api.BeforeEach;

/** A broker for each scenario, to kill and to start again on the same data. */
abstract class DurabilityScenarios extends OwnBrokerScenarios {
  @BeforeEach
  void startBroker() throws Exception {
    broker
        .inOwnJvm()
        .children(policies("<policyEntry queue='flagged.>' persistJMSRedelivered='true'/>"))
        .start();
  }

  void killAndRestart() throws Exception {
    broker.kill();
    broker.start();
  }
}

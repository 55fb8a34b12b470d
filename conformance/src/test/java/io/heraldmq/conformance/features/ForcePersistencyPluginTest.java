package io.heraldmq.conformance.features;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.DeliveryMode;
import org.junit.jupiter.api.Test;

class ForcePersistencyPluginTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.children(
        "<plugins><forcePersistencyModeBrokerPlugin persistenceFlag='true'/></plugins>");
  }

  @Test
  void aMessageSentAsNonPersistentOutlastsARestart() throws Exception {
    client().nonPersistent().send(queue, "kept");
    broker.stop();
    broker.start();

    var kept = expect(client().consume(queue), "kept");
    assertEquals(DeliveryMode.PERSISTENT, kept.getJMSDeliveryMode());
  }
}

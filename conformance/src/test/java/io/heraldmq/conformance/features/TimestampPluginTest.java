package io.heraldmq.conformance.features;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.JMSException;
import org.junit.jupiter.api.Test;

class TimestampPluginTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.children(
        """
        <plugins>
          <timeStampingBrokerPlugin zeroExpirationOverride="120000" ttlCeiling="600000"/>
        </plugins>
        """);
  }

  @Test
  void aMessageThatWouldLiveForEverGetsTheOverride() throws Exception {
    assertEquals(120_000, lifetimeGrantedFor(0));
  }

  @Test
  void aTimeToLiveIsCutToTheCeilingAndOtherwiseKept() throws Exception {
    assertEquals(600_000, lifetimeGrantedFor(86_400_000));
    assertEquals(300_000, lifetimeGrantedFor(300_000));
  }

  private long lifetimeGrantedFor(long timeToLive) throws JMSException {
    var client = client().timeToLive(timeToLive);
    client.send(queue, "stamped");
    try (var consumer = client.consume(queue)) {
      var received = next(consumer);
      return received.getJMSExpiration() - received.getJMSTimestamp();
    }
  }
}

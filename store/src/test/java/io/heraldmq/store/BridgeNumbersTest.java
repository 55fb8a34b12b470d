package io.heraldmq.store;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.message.ProducerId;
import org.junit.jupiter.api.Test;

class BridgeNumbersTest {
  @Test
  void aCrowdOfProducersDoesNotPushThemOutOfTheLedger() {
    var ledger = new SendLedger();
    var series = new ProducerId("bridge", SendLedger.BRIDGE_SESSION, 1);
    ledger.of(series).add(1);
    for (int number = 0; number < 70_000; number++) {
      ledger.of(new ProducerId("client", 1, number)).add(1);
    }

    assertTrue(ledger.of(series).contains(1));
    assertFalse(ledger.of(new ProducerId("client", 1, 0)).contains(1));
  }
}

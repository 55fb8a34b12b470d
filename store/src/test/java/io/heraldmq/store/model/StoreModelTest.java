package io.heraldmq.store.model;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Replay one seed with {@code -Dseed=N -Dseeds=1}, or run more with {@code -Dseeds=10000}. */
class StoreModelTest {
  @Test
  void everyRecoveryEndsWithAWholeBatchNoEarlierThanTheLastCommitted() {
    long first = Long.getLong("seed", 0);
    for (long seed = first; seed < first + Long.getLong("seeds", 150); seed++) {
      try {
        new Simulation(seed).run();
      } catch (IOException | RuntimeException | AssertionError failure) {
        throw new AssertionError("Replay with -Dseed=%d -Dseeds=1".formatted(seed), failure);
      }
    }
  }
}

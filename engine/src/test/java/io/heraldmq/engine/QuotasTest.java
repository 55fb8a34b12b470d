package io.heraldmq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QuotasTest {
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  private final Quotas quotas = new Quotas(new HeapCeiling());
  private final Quota groups = quotas.ofBytes("groups", 8);

  @BeforeEach
  void open() {
    quotas.open();
  }

  @Test
  void aKindFarPastItsLimitLeavesTheOthersSomeRoom() {
    Quota unacknowledged = quotas.ofThings("deliveries", 1_024, 224);
    unacknowledged.add(3 * HEAP_BYTES / 1_024);
    groups.add(HEAP_BYTES / 32);

    quotas.review();

    assertThat(unacknowledged.isSpentTwiceOver()).isTrue();
    assertThat(groups.isSpent()).isFalse();
  }

  @Test
  void bytesThatManyHoldersCountCostTheOthersNoneOfTheirShare() {
    Quota waiting = quotas.ofSharedBytes("deliveries", 16);
    waiting.add(10 * HEAP_BYTES);
    groups.add(HEAP_BYTES / 8 - 1);

    quotas.review();

    assertThat(waiting.isSpent()).isTrue();
    assertThat(groups.isSpent()).isFalse();
  }
}

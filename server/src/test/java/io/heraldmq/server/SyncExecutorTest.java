package io.heraldmq.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SyncExecutorTest {
  private long nanos;
  private int handedOver;
  private final SyncExecutor executor =
      new SyncExecutor(
          task -> {
            handedOver++;
            task.run();
          },
          () -> nanos);

  @Test
  void aSlowDiskNeverRunsOnTheCaller() {
    write(100, 2_000);

    assertThat(handedOver).isEqualTo(100);
  }

  @Test
  void aQuickDiskMovesToTheCaller() {
    write(100, 50);

    assertThat(handedOver).isLessThan(10);
  }

  @Test
  void oneStallKeepsTheDiskOffTheCallerForLong() {
    write(100, 50);
    write(1, 20_000);
    handedOver = 0;

    write(500, 50);

    assertThat(handedOver).isEqualTo(500);
  }

  private void write(int times, long micros) {
    for (int i = 0; i < times; i++) {
      executor.execute(() -> nanos += micros * 1_000);
    }
  }
}

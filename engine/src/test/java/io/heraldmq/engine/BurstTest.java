package io.heraldmq.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Sends that arrive while neither the disk nor the scheduler gets a turn. */
class BurstTest extends BareEngineScenarios {
  @Test
  void aProducerIsPausedWhileSixteenMegabytesWaitToBeWritten() {
    int megabytes = 0;
    for (; broker.reading && megabytes < 20; megabytes++) {
      offer(broker.message(ORDERS).persistent(true).content(new byte[1 << 20]).build());
    }
    assertThat(megabytes).isEqualTo(16);

    broker.settle();

    assertThat(broker.reading).isTrue();
  }

  @Test
  void tenThousandRequestsMayWaitForTheScheduler() {
    for (int i = 0; i < 10_000; i++) {
      offer(removal());
    }
    offer(removal());

    assertThatThrownBy(broker::settle).hasMessageContaining("waiting for the scheduler");

    // It would throw again at a second refusal.
    broker.settle();
    broker.send(removal(), null);
  }

  private Message removal() {
    var request = Map.of("AMQ_SCHEDULER_ACTION", "REMOVE", Scheduler.JOB_ID, "none");
    return broker.message(Schedules.NAME).properties(MessageProperties.encode(request)).build();
  }

  private void offer(Message message) {
    broker.client.send(broker.client.producer(message.id().producer()), message, null, broker);
  }
}

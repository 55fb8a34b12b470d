package io.heraldmq.conformance.advisory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class HistoryAgeTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker.attributes("eventHistoryMaxAge=\"300\"");
  }

  @Test
  void anIdleBrokerForgetsOldEventsAndStillNumbersOnAfterARestart() throws Exception {
    var client = client();
    var live = watch("Producer", queue);
    client.churn(queue, 1);
    long last = sequenceOf(live.expect("producer.started", "producer.stopped"));

    await(
        "both events are forgotten",
        () -> {
          try (var consumer = client.consume(advisoryTopic("Producer"), "eventSequence > 0")) {
            var first = next(consumer);
            return first.propertyExists("lostCount") && first.getLongProperty("lostCount") == 2;
          }
        });
    broker.stop();
    broker.start();
    assertThat(sequenceOf(watch("MasterBroker").next())).isGreaterThan(last);
  }
}

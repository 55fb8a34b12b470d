package io.heraldmq.conformance.features;

import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_CRON;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_DELAY;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_PERIOD;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_REPEAT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** Apart from the rest, because it waits for the turn of a minute. */
class CronTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.attributes("schedulerSupport='true'");
  }

  @Test
  void aCronEntryFiresAtTheTurnOfTheMinuteOnceOrInABurstAndStaysScheduled() throws Exception {
    var client = client();
    var sent = client.send(queue, "every minute", AMQ_SCHEDULED_CRON, "* * * * *");
    client.send(
        queue(name + ".bursts"),
        "burst",
        AMQ_SCHEDULED_CRON,
        "* * * * *",
        AMQ_SCHEDULED_DELAY,
        500L,
        AMQ_SCHEDULED_PERIOD,
        500L,
        AMQ_SCHEDULED_REPEAT,
        2);

    long aMinuteAtMost = 60_000 + PATIENCE_MILLIS;
    assertEquals("every minute", textOf(client.consume(queue).receive(aMinuteAtMost)));
    long turnOfTheMinute = (sent.getJMSTimestamp() / 60_000 + 1) * 60_000;
    assertTrue(System.currentTimeMillis() >= turnOfTheMinute - 1_000);

    var bursts = client.consume(queue(name + ".bursts"));
    assertEquals("burst", textOf(bursts.receive(aMinuteAtMost)));
    expect(bursts, "burst", "burst");
    assertNull(bursts.receive(1_500));

    var jobs = scheduled();
    expectInAnyOrder(jobs, "every minute", "burst");
  }
}

package io.heraldmq.conformance.features;

import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.MessageConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SlowConsumerTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.children(
        policies(
            """
            <policyEntry queue="full.>">
              <slowConsumerStrategy>
                <abortSlowConsumerStrategy checkPeriod="200" maxSlowDuration="1500"/>
              </slowConsumerStrategy>
            </policyEntry>
            <policyEntry topic="full.>">
              <slowConsumerStrategy>
                <abortSlowConsumerStrategy checkPeriod="200" maxSlowDuration="400"
                  abortConnection="true"/>
              </slowConsumerStrategy>
            </policyEntry>
            <policyEntry queue="silent.>">
              <slowConsumerStrategy>
                <abortSlowAckConsumerStrategy checkPeriod="200" maxTimeSinceLastAck="1000"
                  maxSlowDuration="-1" maxSlowCount="3"/>
              </slowConsumerStrategy>
            </policyEntry>
            """));
  }

  @Test
  @Tag("classic-fails") // It does not notice this consumer.
  void aQueueConsumerThatStaysFullIsClosedAndItsMessagesGoToAnother() throws Exception {
    var jobs = queue("full." + name);
    var client = client("jms.prefetchPolicy.all=2");
    var stuck = client.consume(jobs);
    send(jobs, numbers(0, 5));
    awaitClosed(stuck);

    expectOnly(client.consume(jobs), numbers(0, 5));
  }

  @Test
  void aQueueConsumerThatWorksSteadilyThroughABacklogIsLeftAlone() throws Exception {
    var jobs = queue("full." + name);
    send(jobs, numbers(0, 50));
    var steady = client("jms.prefetchPolicy.all=2").consume(jobs);

    for (String job : numbers(0, 50)) {
      expect(steady, job);
      awaitClockPast(System.currentTimeMillis() + 50);
    }
  }

  @Test
  void aSubscriberThatFallsBehindCanLoseItsWholeConnection() throws Exception {
    var news = topic("full." + name);
    var behind = client("jms.prefetchPolicy.all=2");
    behind.consume(news);
    var keepingUp = client().consume(news);
    send(news, numbers(0, 10));

    await("the connection is closed", behind.stock()::isTransportFailed);
    expect(keepingUp, numbers(0, 10));
  }

  @Test
  void aConsumerThatStopsAcknowledgingIsClosedButAnIdleOneIsNot() throws Exception {
    var jobs = queue("silent." + name);
    var idle = client().consume(queue("silent.idle"));
    var silent = client(CLIENT_ACKNOWLEDGE).consume(jobs);
    send(jobs, "job");
    expect(silent, "job");
    awaitClosed(silent);

    assertTrue(expect(client().consume(jobs), "job").getJMSRedelivered());
    send(queue("silent.idle"), "at last");
    expect(idle, "at last");
  }

  private static void awaitClosed(MessageConsumer consumer) {
    await(
        "the consumer is closed",
        () -> {
          try {
            consumer.getMessageSelector();
            return false;
          } catch (jakarta.jms.IllegalStateException closed) {
            return true;
          }
        });
  }
}

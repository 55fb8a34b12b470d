package io.heraldmq.conformance.features;

import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_CRON;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_DELAY;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_ID;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_PERIOD;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_REPEAT;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULER_ACTION;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Traffic;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.activemq.command.ActiveMQMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SchedulerTest extends FeatureScenarios {
  private static final long HOUR = 3_600_000;

  @Override
  protected void configure() {
    broker.attributes("schedulerSupport=\"true\"");
  }

  @BeforeEach
  void removeEarlierJobs() throws JMSException {
    client().send(scheduler(), "", AMQ_SCHEDULER_ACTION, "REMOVEALL");
  }

  @Test
  void aDelayedMessageWaitsWhileLaterMessagesPassIt() throws Exception {
    var client = client();
    var consumer = client.consume(queue);
    var sent = client.send(queue, "delayed", AMQ_SCHEDULED_DELAY, 2_500L, "order", 42);
    client.send(queue, "at once");

    expect(consumer, "at once");
    var delayed = next(consumer);
    assertTrue(System.currentTimeMillis() - sent.getJMSTimestamp() >= 1_500);
    assertEquals(sent.getJMSMessageID(), delayed.getJMSMessageID());
    assertEquals(42, delayed.getObjectProperty("order"));
    assertNotNull(delayed.getStringProperty("scheduledJobId"));
    assertFalse(delayed.propertyExists(AMQ_SCHEDULED_DELAY));
  }

  @Test
  void delayedMessagesArriveInTheOrderInWhichTheyFallDue() throws Exception {
    var client = client();
    client.send(queue, "late", AMQ_SCHEDULED_DELAY, 2_500L);
    client.send(queue, "soon", AMQ_SCHEDULED_DELAY, "300");

    expect(client.consume(queue), "soon", "late");
  }

  @Test
  void aRepeatOfThreeMakesFourMessagesEachWithItsOwnId() throws Exception {
    var client = client();
    var consumer = client.consume(queue);
    var sent =
        client.send(
            queue,
            "tick",
            AMQ_SCHEDULED_DELAY,
            200L,
            AMQ_SCHEDULED_PERIOD,
            700L,
            AMQ_SCHEDULED_REPEAT,
            3);

    Set<String> ids = new HashSet<>();
    for (int i = 0; i < 4; i++) {
      ids.add(next(consumer).getJMSMessageID());
    }
    assertEquals(4, ids.size());
    assertTrue(System.currentTimeMillis() - sent.getJMSTimestamp() >= 1_300);
    expectNothing(scheduled());
    expectNothing(consumer);
  }

  @Test
  void aDelayedTopicMessageReachesThoseSubscribedWhenItFallsDue() throws Exception {
    var client = client();
    client.send(topic, "news", AMQ_SCHEDULED_DELAY, 2_000L);

    expect(client.consume(topic), "news");
  }

  @Test
  void onlyACommittedSendIsScheduled() throws Exception {
    var client = client("jms.clientID=" + name, Session.SESSION_TRANSACTED);
    client.send(queue, "rolled back", AMQ_SCHEDULED_DELAY, 100L);
    client.session.rollback();
    client.send(queue, "committed", AMQ_SCHEDULED_DELAY, 600L);
    client.session.commit();

    expectOnly(client().consume(queue), "committed");
  }

  @Test
  void aWaitingJobCanBeBrowsedAndRemovedByItsId() throws Exception {
    var client = client();
    client.send(queue, "unwanted", AMQ_SCHEDULED_DELAY, HOUR);
    var job = (ActiveMQMessage) next(scheduled());
    assertEquals("unwanted", textOf(job));
    assertEquals(queue, job.getOriginalDestination());
    assertEquals(HOUR, job.getLongProperty(AMQ_SCHEDULED_DELAY));
    client.send(queue, "wanted", AMQ_SCHEDULED_DELAY, HOUR);

    var id = job.getStringProperty(AMQ_SCHEDULED_ID);
    client.send(scheduler(), "", AMQ_SCHEDULER_ACTION, "REMOVE", AMQ_SCHEDULED_ID, id);

    expectOnly(scheduled(), "wanted");
  }

  @Test
  void removeAllCanBeLimitedToAWindowOfTime() throws Exception {
    var client = client();
    client.send(queue, "in one hour", AMQ_SCHEDULED_DELAY, HOUR);
    client.send(queue, "in three hours", AMQ_SCHEDULED_DELAY, 3 * HOUR);

    long now = System.currentTimeMillis();
    client.send(
        scheduler(),
        "",
        AMQ_SCHEDULER_ACTION,
        "REMOVEALL",
        "ACTION_START_TIME",
        Long.toString(now),
        "ACTION_END_TIME",
        Long.toString(now + 2 * HOUR));

    expectOnly(scheduled(), "in three hours");
  }

  @Test
  @Tag("classic-fails")
  @Tag("stock-client")
  void aScheduleThatMakesNoSenseFailsTheSendAndNamesTheCause() throws Exception {
    expectRefusal("five fields", AMQ_SCHEDULED_CRON, "every day");
    expectRefusal("'61' is no minute", AMQ_SCHEDULED_CRON, "61 * * * *");
    expectRefusal("no time that ever comes", AMQ_SCHEDULED_CRON, "0 0 30 2 *");
    expectRefusal("0 or more", AMQ_SCHEDULED_DELAY, -1L);
    expectRefusal("0 or more", AMQ_SCHEDULED_PERIOD, -1L);
    expectRefusal("whole number", AMQ_SCHEDULED_DELAY, "soon".repeat(50_000));
    expectRefusal(AMQ_SCHEDULED_PERIOD, AMQ_SCHEDULED_DELAY, 1L, AMQ_SCHEDULED_REPEAT, -1);

    expectNothing(scheduled());
    expectNothing(client().consume(queue));
  }

  @Test
  @Tag("classic-fails")
  void aRequestThatMakesNoSenseFails() throws Exception {
    var client = client();
    for (String action : List.of("PURGE", "REMOVE", "BROWSE")) {
      assertThrows(
          MessageFormatException.class,
          () -> client.send(scheduler(), "", AMQ_SCHEDULER_ACTION, action));
    }
  }

  @Test
  void theTimeToLiveStartsWhenTheMessageFallsDue() throws Exception {
    var client = client().timeToLive(HOUR);
    var sent = client.send(queue, "fresh", AMQ_SCHEDULED_DELAY, 1_500L);

    assertTrue(next(client.consume(queue)).getJMSExpiration() >= sent.getJMSExpiration() + 400);
  }

  @Test
  void anEndlessRepeatStopsWhenItIsRemoved() throws Exception {
    var client = client();
    client.sendUnchecked(queue, "tick", AMQ_SCHEDULED_PERIOD, 20L, AMQ_SCHEDULED_REPEAT, -1);
    var ticks = client.consume(queue);
    String id = expect(ticks, "tick", "tick").getStringProperty(AMQ_SCHEDULED_ID);

    client.send(scheduler(), "", AMQ_SCHEDULER_ACTION, "REMOVE", AMQ_SCHEDULED_ID, id);
    expectNothing(scheduled());
    await("the ticks end", () -> ticks.receive(QUIET_MILLIS) == null);
  }

  @Test
  void removeAllSparesWhatIsSentStraightAfterIt() throws Exception {
    var client = client().nonPersistent();
    client.stock().setAlwaysSyncSend(false);
    client.send(queue, "before", AMQ_SCHEDULED_DELAY, HOUR);
    client.send(scheduler(), "", AMQ_SCHEDULER_ACTION, "REMOVEALL");
    client.send(queue, "after", AMQ_SCHEDULED_DELAY, HOUR);
    client.connection.close();

    expectOnly(scheduled(), "after");
  }

  @Test
  void aStreamOfRequestsDoesNotHoldUpWhatIsDue() throws Exception {
    Traffic.fill(broker, queue, 5_000, (job, i) -> job.setLongProperty(AMQ_SCHEDULED_DELAY, HOUR));
    var consumer = client().consume(queue);
    var done = new AtomicBoolean();
    List<Future<Object>> cancelling = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      var client = client();
      cancelling.add(
          Traffic.inBackground(
              () -> {
                while (!done.get()) {
                  client.send(
                      scheduler(), "", AMQ_SCHEDULER_ACTION, "REMOVE", AMQ_SCHEDULED_ID, "ID:gone");
                }
                return null;
              }));
    }
    try {
      client().send(queue, "tick", AMQ_SCHEDULED_PERIOD, 100L, AMQ_SCHEDULED_REPEAT, 2);
      expect(consumer, "tick", "tick", "tick");
    } finally {
      done.set(true);
    }
    for (var work : cancelling) {
      Traffic.outcomeOf(work);
    }
  }

  private void expectRefusal(String cause, Object... properties) throws JMSException {
    var client = client();
    var refusal =
        assertThrows(
            MessageFormatException.class, () -> client.sendUnchecked(queue, "bad", properties));
    assertTrue(refusal.getMessage().contains(cause), refusal.getMessage());
  }
}

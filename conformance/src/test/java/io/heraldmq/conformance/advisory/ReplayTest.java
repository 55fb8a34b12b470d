package io.heraldmq.conformance.advisory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.MessageConsumer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.command.ConsumerInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The present state that a late subscriber gets, and its seam with the changes that follow. */
@Tag("classic-fails")
class ReplayTest extends AdvisoryScenarios {
  @Test
  void changesFollowTheReplayWithNoGapOrRepeatWhileConsumersComeAndGo() throws Exception {
    var enough = new AtomicBoolean();
    var turns = new AtomicInteger();
    var churner = client();
    var churn =
        new FutureTask<List<MessageConsumer>>(
            () -> {
              List<MessageConsumer> open = new ArrayList<>();
              while (!enough.get() && turns.incrementAndGet() < 20_000) {
                open.add(churner.consume(queue));
                if (open.size() > 10) {
                  open.remove(turns.get() % 10).close();
                }
              }
              return open;
            });
    new Thread(churn).start();
    await("the churn is under way", () -> turns.get() > 20);
    List<Watcher> watchers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      watchers.add(watch("Consumer", queue));
    }
    enough.set(true);
    List<MessageConsumer> open = churn.get();
    open.add(churner.consume(queue));
    List<String> ids = open.stream().map(consumer -> idOf(consumer).toString()).toList();

    for (Watcher watcher : watchers) {
      Set<String> known = new HashSet<>();
      long last = 0;
      for (var advisory : watcher.upTo("consumerId", ids.get(ids.size() - 1))) {
        String id = advisory.getStringProperty("consumerId");
        if (advisory.getDataStructure() instanceof ConsumerInfo) {
          assertTrue(known.add(id), "It started twice");
        } else {
          assertTrue(known.remove(id), "It stopped without having started");
          assertEquals(known.size(), advisory.getIntProperty("consumerCount"));
        }
        assertThat(sequenceOf(advisory)).isGreaterThan(last);
        last = sequenceOf(advisory);
      }
      assertThat(known).containsExactlyInAnyOrderElementsOf(ids);
    }
  }

  @Test
  void aSubscriberToEveryAdvisoryGetsTheWholeStateOldestFirst() throws Exception {
    var client = client("jms.clientID=" + name);
    client.consume(queue);
    client.session.createProducer(topic);
    client.session.createTemporaryQueue();
    client.churn(queue, 1);

    var watcher = watchWhere(">", "clientId = '" + name + "' OR eventType = 'broker.started'");
    watcher.expect(
        "broker.started",
        "connection.opened",
        "destination.created",
        "consumer.started",
        "destination.created",
        "producer.started",
        "destination.created");
    watcher.assertQuiet();
  }

  @Test
  void aReplayKeepsTheNumberAndTimeOfItsEvent() throws Exception {
    var early = watch("Consumer", queue);
    client().consume(queue);
    var live = early.next();
    await("the clock moves on", () -> System.currentTimeMillis() > live.getJMSTimestamp());

    var replayed = watch("Consumer", queue).next();
    assertEquals(sequenceOf(live), sequenceOf(replayed));
    assertEquals(live.getJMSTimestamp(), replayed.getJMSTimestamp());
  }

  /** It drops a message whose ID it has seen, so each replay needs a new one. */
  @ParameterizedTest
  @ValueSource(strings = {"", "eventSequence > 0"})
  void aFailoverClientGetsAReplayAgainWhenItReconnects(String selector) throws Exception {
    var consumer = client().consume(queue);
    try (var relay = new Relay(broker.port());
        var connection = connectTo("failover:(" + relay.url() + ")")) {
      var topic = advisoryTopic("Consumer.Queue." + name);
      var watcher = new Watcher(session(connection).createConsumer(topic, selector));
      assertEquals(idOf(consumer), watcher.next(ConsumerInfo.class).getConsumerId());

      relay.cut();
      assertEquals(idOf(consumer), watcher.next(ConsumerInfo.class).getConsumerId());
      consumer.close();
      watcher.expect("consumer.stopped");
    }
  }
}

package io.heraldmq.conformance.features;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Traffic;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.apache.activemq.command.ActiveMQMessage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GroupTest extends FeatureScenarios {
  private static final String FIRST = "JMSXGroupFirstForConsumer";

  @Test
  void eachGroupStaysWithOneConsumerInOrderAndGroupsAreSharedOut() throws Exception {
    var consumers = List.of(client().consume(queue), client().consume(queue));
    var client = client();
    for (int step = 0; step < 5; step++) {
      client.send(queue, "red" + step, GROUP, "red");
      client.send(queue, "blue" + step, GROUP, "blue");
    }

    Set<String> groups = new HashSet<>();
    for (var consumer : consumers) {
      var group = next(consumer).getStringProperty(GROUP);
      groups.add(group);
      expectOnly(consumer, group + 1, group + 2, group + 3, group + 4);
    }
    assertEquals(Set.of("red", "blue"), groups);
  }

  @Test
  void onlyTheFirstMessageOfAGroupIsFlaggedForItsConsumer() throws Exception {
    var client = client();
    var consumer = client.consume(queue);
    client.send(queue, "one", GROUP, "red", "JMSXGroupSeq", 1);
    client.send(queue, "two", GROUP, "red", "JMSXGroupSeq", 2);

    assertTrue(next(consumer).getBooleanProperty(FIRST));
    var second = next(consumer);
    assertFalse(second.getBooleanProperty(FIRST));
    assertEquals(2, second.getIntProperty("JMSXGroupSeq"));
  }

  @Test
  void aSequenceOfMinusOneClosesAGroupSoThatAnotherConsumerCanTakeIt() throws Exception {
    var owner = client().consume(queue, "phase = 'old'");
    var successor = client().consume(queue, "phase = 'new'");
    var client = client();
    client.send(queue, "open", GROUP, "red", "phase", "old");
    client.send(queue, "close", GROUP, "red", "phase", "old", "JMSXGroupSeq", -1);
    expect(owner, "open", "close");

    client.send(queue, "reopen", GROUP, "red", "phase", "new");
    assertTrue(next(successor).getBooleanProperty(FIRST));
  }

  @Test
  void aGroupMovesWithItsUnacknowledgedMessagesWhenItsConsumerCrashes() throws Exception {
    var owner = client("jms.clientID=" + name, Session.CLIENT_ACKNOWLEDGE);
    var owned = owner.consume(queue);
    var client = client();
    client.send(queue, "one", GROUP, "red");
    expect(owned, "one");
    var standby = client().consume(queue);
    client.send(queue, "two", GROUP, "red");
    expect(owned, "two");
    expectNothing(standby);

    owner.crash();

    Message inherited = next(standby);
    assertEquals("one", textOf(inherited));
    assertTrue(inherited.getBooleanProperty(FIRST));
    client.send(queue, "three", GROUP, "red");
    expectOnly(standby, "two", "three");
  }

  @Test
  @Tag("classic-fails")
  @Tag("stock-client")
  void eachOfThousandsOfGroupsKeepsItsConsumer() throws Exception {
    int groups = 3_001;
    Map<String, Set<Integer>> owners = new HashMap<>();
    var remaining = new CountDownLatch(3 * groups);
    for (int i = 0; i < 3; i++) {
      int consumer = i;
      client()
          .consume(queue)
          .setMessageListener(
              message -> {
                synchronized (owners) {
                  String group = ((ActiveMQMessage) message).getGroupID();
                  owners.computeIfAbsent(group, unused -> new HashSet<>()).add(consumer);
                }
                remaining.countDown();
              });
    }
    Traffic.fill(
        broker, queue, 3 * groups, (job, i) -> job.setStringProperty(GROUP, "g" + i % groups));

    assertTrue(remaining.await(PATIENCE_MILLIS, MILLISECONDS));
    assertEquals(Set.of(Set.of(0), Set.of(1), Set.of(2)), Set.copyOf(owners.values()));
  }

  @Test
  @Tag("classic-fails")
  void aGroupWhoseConsumerIsStuckHoldsUpNoOther() throws Exception {
    var stuck = client("jms.prefetchPolicy.all=1").consume(queue);
    Traffic.fill(broker, queue, 5_000, (job, i) -> job.setStringProperty(GROUP, "busy"));
    var free = client().consume(queue);
    client().send(queue, "urgent", GROUP, "other");

    expectOnly(free, "urgent");
    expect(stuck, "0", "1");
  }

  @Test
  @Tag("classic-fails")
  void groupsKeepTheirOrderWhileConsumersComeAndGo() throws Exception {
    int groups = 23;
    int count = 3_000;
    Traffic.fill(broker, queue, count, (job, i) -> job.setStringProperty(GROUP, "g" + i % groups));
    var random = new Random(1);
    var client = client("jms.prefetchPolicy.all=10");
    List<MessageConsumer> consumers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      consumers.add(client.consume(queue));
    }

    int[] handled = new int[groups];
    long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
    for (int total = 0; total < count; ) {
      assertTrue(System.currentTimeMillis() < deadline, "Stalled after " + total);
      int index = random.nextInt(consumers.size());
      Message message = consumers.get(index).receiveNoWait();
      if (message != null) {
        int number = Integer.parseInt(textOf(message));
        assertEquals(handled[number % groups]++, number / groups, "The place of " + number);
        total++;
        if (random.nextInt(20) == 0) {
          consumers.set(index, client.consume(queue)).close();
        }
      }
    }
  }

  @Test
  void whatAGroupsOwnerDidNotSelectGoesToAnotherOnceItLeaves() throws Exception {
    var owner = client().consume(queue, "size = 'small'");
    var client = client();
    client.send(queue, "first", GROUP, "red", "size", "small");
    // With its higher priority, it meets each message before the owner does.
    var other = client().consume(broker.library().queue(name + "?consumer.priority=9"));
    client.send(queue, "second", GROUP, "red", "size", "large");
    client.send(queue, "third", GROUP, "red", "size", "small");
    expect(owner, "first", "third");

    owner.close();
    expect(other, "second");
  }
}

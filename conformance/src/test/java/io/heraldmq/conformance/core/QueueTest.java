package io.heraldmq.conformance.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;

class QueueTest extends CoreScenarios {
  @Test
  void aBacklogLongerThanThePrefetchReachesAListenerInOrder() throws Exception {
    var sender = session(Session.SESSION_TRANSACTED);
    send(sender, queue, numbers(0, 2500));
    sender.commit();

    List<Message> heard = new CopyOnWriteArrayList<>();
    session().createConsumer(queue).setMessageListener(heard::add);
    await("all have arrived", () -> heard.size() >= 2500);
    List<String> texts = new ArrayList<>();
    for (var message : heard) {
      texts.add(textOf(message));
    }
    assertEquals(List.of(numbers(0, 2500)), texts);
  }

  @Test
  void idleConsumersTakeTurns() throws Exception {
    var consumers =
        List.of(
            session().createConsumer(queue),
            session().createConsumer(queue),
            session().createConsumer(queue));
    send(queue, numbers(0, 12));

    List<Integer> firsts = new ArrayList<>();
    for (var consumer : consumers) {
      int first = Integer.parseInt(textOf(next(consumer)));
      firsts.add(first);
      expect(consumer, "" + (first + 3), "" + (first + 6), "" + (first + 9));
    }
    assertEquals(Set.of(0, 1, 2), Set.copyOf(firsts));
  }

  @Test
  void aConsumerHoldsNoMoreThanItsPrefetchAndOthersGetTheRest() throws Exception {
    var idle = session("jms.prefetchPolicy.queuePrefetch=3").createConsumer(queue);
    send(queue, numbers(0, 10));
    awaitBuffered(idle, 3);

    expectOnly(session().createConsumer(queue), numbers(3, 10));
    expectOnly(idle, numbers(0, 3));
  }

  @Test
  void aPullConsumerTakesOneMessageForEachReceive() throws Exception {
    var puller = session("jms.prefetchPolicy.all=0").createConsumer(queue);
    send(queue, "a", "b", "c");

    expect(puller, "a");
    expectOnly(session().createConsumer(queue), "b", "c");
  }

  @Test
  void theBrokerEndsAPullThatFindsNothingAndItTakesNoLaterMessage() throws Exception {
    var puller = session("jms.prefetchPolicy.all=0").createConsumer(queue);
    assertNull(puller.receiveNoWait());
    long start = System.nanoTime();
    assertNull(puller.receive(500));
    assertTrue(System.nanoTime() - start >= TimeUnit.MILLISECONDS.toNanos(450));

    send(queue, "late");
    expect(session().createConsumer(queue), "late");
  }

  @Test
  void aPullWithoutTimeoutWaitsForTheNextMessage() throws Exception {
    var connection = broker.connect("jms.prefetchPolicy.all=0");
    var puller = session(connection).createConsumer(queue);
    var pull = new FutureTask<>(() -> textOf(puller.receive()));
    var thread = new Thread(pull);
    thread.start();
    await("the pull is on its way", () -> thread.getState() == Thread.State.WAITING);

    // On the same connection, the message cannot overtake the pull.
    send(session(connection), queue, "awaited");
    assertEquals("awaited", pull.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
  }

  @Test
  void aQueueWithPrioritiesSwitchedOffKeepsArrivalOrder() throws Exception {
    var unranked = new ActiveMQQueue("unranked." + name);
    sendWithPriorities(unranked, 1, 9, 4, 9, 0);
    expectOnly(session().createConsumer(unranked), "0", "1", "2", "3", "4");
  }

  @Test
  void aPrioritizedQueueServesHigherPrioritiesFirstAndEqualOnesInOrder() throws Exception {
    var ranked = new ActiveMQQueue("ranked." + name);
    sendWithPriorities(ranked, 1, 9, 4, 9, 0, 5, 4);
    expectOnly(session().createConsumer(ranked), "1", "3", "5", "2", "6", "0", "4");
  }

  @Test
  void aBrowserSeesTheQueueInOrderAndConsumesNothing() throws Exception {
    var session = session("jms.prefetchPolicy.queueBrowserPrefetch=4");
    assertEquals(List.of(), browse(session, queue, null));
    send(queue, numbers(0, 30));

    assertEquals(List.of(numbers(0, 30)), browse(session, queue, null));
    var consumer = session.createConsumer(queue);
    expectDelivery(consumer, "0", 1);
    expectOnly(consumer, numbers(1, 30));
  }

  @Test
  void aBrowserAppliesItsSelector() throws Exception {
    sendWithPriorities(queue, 1, 9, 4, 8);
    assertEquals(List.of("1", "3"), browse(session(), queue, "JMSPriority > 4"));
  }

  @Test
  void anAnonymousProducerReachesQueuesAndTopicsThatShareAName() throws Exception {
    var session = session();
    var subscriber = session.createConsumer(topic);
    var producer = session.createProducer(null);
    producer.send(queue, text(session, "for the queue"));
    producer.send(topic, text(session, "for the topic"));

    expectOnly(session.createConsumer(queue), "for the queue");
    expectOnly(subscriber, "for the topic");
  }

  @Test
  void aWildcardConsumerDrainsMatchingQueuesOldAndNew() throws Exception {
    send(new ActiveMQQueue(name + ".old"), "before");
    send(new ActiveMQQueue(name + ".too.deep"), "unmatched");
    var consumer = session().createConsumer(new ActiveMQQueue(name + ".*"));
    assertDestination(
        new ActiveMQQueue(name + ".old"), expect(consumer, "before").getJMSDestination());

    send(new ActiveMQQueue(name + ".new"), "after");
    expectOnly(consumer, "after");
  }

  private void sendWithPriorities(Queue target, int... priorities) throws JMSException {
    var session = session();
    var producer = session.createProducer(target);
    for (int i = 0; i < priorities.length; i++) {
      producer.send(text(session, "" + i), DeliveryMode.PERSISTENT, priorities[i], 0);
    }
  }
}

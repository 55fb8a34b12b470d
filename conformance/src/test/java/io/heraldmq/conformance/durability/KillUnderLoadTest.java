package io.heraldmq.conformance.durability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;

class KillUnderLoadTest extends DurabilityScenarios {
  private static final int MOST_SENDS = 200_000;

  @Test
  void everyConfirmedSendIsThereOnceAndInOrderAfterRepeatedKills() throws Exception {
    List<Sender> senders = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      List<Sender> running = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        running.add(new Sender(round + "-" + i, session(), 1));
      }
      killWhileSending(running);
      senders.addAll(running);
    }

    assertLedgerHolds(senders);
  }

  @Test
  void aKillLeavesEachTransactionWholeOrAbsent() throws Exception {
    List<Sender> senders = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      senders.add(new Sender("batcher-" + i, session(Session.SESSION_TRANSACTED), 25));
    }
    killWhileSending(senders);

    assertLedgerHolds(senders);
  }

  @Test
  void failoverProducersCarryOnAcrossAKillWithoutLossOrDuplicates() throws Exception {
    String url = "failover:(" + broker.url() + ")?maxReconnectAttempts=600&maxReconnectDelay=200";
    List<Sender> senders = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      var connection = broker.connect(new ActiveMQConnectionFactory(url));
      var session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
      senders.add(new Sender("failover-" + i, session, 1));
    }
    awaitProgress(senders);
    killAndRestart();
    awaitProgress(senders);
    for (Sender sender : senders) {
      assertEquals(Ending.STOPPED, sender.stop());
    }

    var stored = drain();
    for (Sender sender : senders) {
      assertEquals(upTo(sender.confirmed.get()), stored.get(sender.id), sender.id);
    }
  }

  private void killWhileSending(List<Sender> senders) throws Exception {
    awaitProgress(senders);
    killAndRestart();
    for (Sender sender : senders) {
      assertEquals(Ending.DISCONNECTED, sender.stop());
    }
  }

  private static void awaitProgress(List<Sender> senders) {
    for (Sender sender : senders) {
      int goal = sender.confirmed.get() + 50;
      await(sender.id + " has sent more", () -> sender.confirmed.get() >= goal);
    }
  }

  /** The batch in flight at the kill may be present or absent. All else is certain. */
  private void assertLedgerHolds(List<Sender> senders) throws JMSException {
    var stored = drain();
    for (Sender sender : senders) {
      List<Integer> numbers = stored.getOrDefault(sender.id, List.of());
      int extra = numbers.size() - sender.confirmed.get();
      assertTrue(extra == 0 || extra == sender.batch, sender.id + " is off by " + extra);
      assertEquals(upTo(numbers.size()), numbers, sender.id);
    }
  }

  /** The stored numbers of each sender, read by a client that does not hide duplicates. */
  private Map<String, List<Integer>> drain() throws JMSException {
    var session = session("jms.checkForDuplicates=false", Session.AUTO_ACKNOWLEDGE);
    send(session, queue, "end");
    var consumer = session.createConsumer(queue);
    Map<String, List<Integer>> stored = new HashMap<>();
    for (Message message = next(consumer);
        message.propertyExists("sender");
        message = next(consumer)) {
      int number = message.getIntProperty("number");
      assertEquals(body(number), ((TextMessage) message).getText());
      stored
          .computeIfAbsent(message.getStringProperty("sender"), id -> new ArrayList<>())
          .add(number);
    }
    expectNothing(consumer);
    return stored;
  }

  private static List<Integer> upTo(int end) {
    return IntStream.range(0, end).boxed().toList();
  }

  private static String body(int number) {
    return (number + ";").repeat(1 + number % 200);
  }

  private enum Ending {
    STOPPED,
    DISCONNECTED
  }

  /** Sends numbered messages on a thread of its own and counts those the broker confirmed. */
  private final class Sender {
    final String id;
    final int batch;
    final AtomicInteger confirmed = new AtomicInteger();
    private final FutureTask<Ending> work;
    private volatile boolean stopping;

    Sender(String id, Session session, int batch) {
      this.id = id;
      this.batch = batch;
      work = new FutureTask<>(() -> sendUntilStopped(session));
      var thread = new Thread(work, id);
      thread.setDaemon(true);
      thread.start();
    }

    Ending stop() throws Exception {
      stopping = true;
      return work.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }

    private Ending sendUntilStopped(Session session) {
      try {
        var producer = session.createProducer(queue);
        while (!stopping && confirmed.get() < MOST_SENDS) {
          for (int number = confirmed.get(); number < confirmed.get() + batch; number++) {
            var message = session.createTextMessage(body(number));
            message.setStringProperty("sender", id);
            message.setIntProperty("number", number);
            producer.send(message);
          }
          if (session.getTransacted()) {
            session.commit();
          }
          confirmed.addAndGet(batch);
        }
        return Ending.STOPPED;
      } catch (JMSException killed) {
        return Ending.DISCONNECTED;
      }
    }
  }
}

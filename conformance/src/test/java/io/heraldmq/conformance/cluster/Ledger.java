package io.heraldmq.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.activemq.ActiveMQConnectionFactory;

/** Stock clients that work without a pause, and keep a record of all that they are told. */
final class Ledger implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int BATCH = 5;
  private static final String BODY = "x".repeat(500);

  private record Receipt(int number, boolean redelivered) {}

  private final ActiveMQConnectionFactory factory;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Connection> connections = new ArrayList<>();
  private final List<Future<?>> senders = new ArrayList<>();

  /** Read only at the end, so that a message stored twice cannot pass for a redelivery. */
  private final AtomicInteger kept = new AtomicInteger();

  private final AtomicInteger live = new AtomicInteger();
  private final AtomicInteger batchesTried = new AtomicInteger();
  private final Set<Integer> batchesConfirmed = ConcurrentHashMap.newKeySet();
  private final List<Receipt> receipts = Collections.synchronizedList(new ArrayList<>());
  private final AtomicInteger highestReceived = new AtomicInteger();
  private final AtomicLong longestGapNanos = new AtomicLong();
  private volatile boolean stopping;

  Ledger(String url) throws JMSException {
    factory = new ActiveMQConnectionFactory(url);
    // The client would otherwise give up on a message that many faults have redelivered.
    factory.getRedeliveryPolicy().setMaximumRedeliveries(-1);
    Session session = session(Session.AUTO_ACKNOWLEDGE);
    session.createConsumer(session.createQueue("live")).setMessageListener(this::onLive);
    sendOneByOne("kept", kept);
    sendOneByOne("live", live);
    sendInBatches();
  }

  /** Waits until every client has got further. */
  void awaitProgress() {
    int keptBefore = kept.get();
    int liveBefore = live.get();
    int batchesBefore = batchesConfirmed.size();
    until(
        "the clients get on",
        () ->
            kept.get() > keptBefore + 20
                && highestReceived.get() > liveBefore + 20
                && batchesConfirmed.size() > batchesBefore + 5);
  }

  /** The longest that a send has taken since this was last asked. */
  Duration takeLongestSend() {
    return Duration.ofNanos(longestGapNanos.getAndSet(0));
  }

  /** Stops sending, and checks every promise. Returns a summary. */
  String check() throws Exception {
    stopping = true;
    for (Future<?> sender : senders) {
      sender.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
    until("the last message arrives", () -> highestReceived.get() == live.get());
    int next = 1;
    for (Receipt receipt : List.copyOf(receipts)) {
      if (receipt.number() == next) {
        next++;
      } else {
        assertThat(receipt.number()).as("order, with nothing missing").isLessThan(next);
        assertThat(receipt.redelivered()).as("the flag on repeat of %s", receipt).isTrue();
      }
    }

    assertThat(drain("kept")).isEqualTo(IntStream.rangeClosed(1, kept.get()).boxed().toList());

    List<Integer> stored = drain("batches");
    Set<Integer> present =
        stored.stream()
            .map(number -> number / BATCH)
            .collect(Collectors.toCollection(TreeSet::new));
    assertThat(present.containsAll(batchesConfirmed))
        .as("every confirmed commit is there")
        .isTrue();
    assertThat(stored)
        .as("whole transactions, once each and in order")
        .isEqualTo(
            present.stream()
                .flatMap(batch -> IntStream.range(batch * BATCH, (batch + 1) * BATCH).boxed())
                .toList());
    return "%d sends and %d commits confirmed, %d flagged repeats"
        .formatted(kept.get() + live.get(), batchesConfirmed.size(), receipts.size() - live.get());
  }

  @Override
  public void close() {
    stopping = true;
    // Closing waits for a cluster that a failed test may have left without a leader.
    connections.forEach(connection -> threads.submit(() -> closeAndReturn(connection)).isDone());
    threads.shutdown();
  }

  private static Connection closeAndReturn(Connection connection) throws JMSException {
    connection.close();
    return connection;
  }

  private void onLive(Message message) {
    try {
      int number = message.getIntProperty("number");
      receipts.add(new Receipt(number, message.getJMSRedelivered()));
      highestReceived.accumulateAndGet(number, Math::max);
    } catch (JMSException e) {
      throw new IllegalStateException(e);
    }
  }

  private void sendOneByOne(String queue, AtomicInteger confirmed) throws JMSException {
    Session session = session(Session.AUTO_ACKNOWLEDGE);
    MessageProducer producer = session.createProducer(session.createQueue(queue));
    repeat(
        () -> {
          long start = System.nanoTime();
          producer.send(message(session, confirmed.get() + 1));
          longestGapNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
          return confirmed.incrementAndGet();
        });
  }

  private void sendInBatches() throws JMSException {
    Session session = session(Session.SESSION_TRANSACTED);
    MessageProducer producer = session.createProducer(session.createQueue("batches"));
    repeat(
        () -> {
          int batch = batchesTried.getAndIncrement();
          try {
            for (int number = batch * BATCH; number < (batch + 1) * BATCH; number++) {
              producer.send(message(session, number));
            }
            session.commit();
            return batchesConfirmed.add(batch);
          } catch (JMSException inDoubt) {
            session.rollback();
            return false;
          }
        });
  }

  private void repeat(Callable<?> step) {
    senders.add(
        threads.submit(
            () -> {
              while (!stopping) {
                step.call();
              }
              return step;
            }));
  }

  private List<Integer> drain(String queue) throws JMSException {
    Session session = session(Session.DUPS_OK_ACKNOWLEDGE);
    session.createProducer(session.createQueue(queue)).send(message(session, -1));
    MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
    List<Integer> numbers = new ArrayList<>();
    Set<Integer> seen = new HashSet<>();
    for (Message next = consumer.receive(PATIENCE.toMillis());
        next.getIntProperty("number") >= 0;
        next = consumer.receive(PATIENCE.toMillis())) {
      // A busy machine can cause an election now, too.
      if (seen.add(next.getIntProperty("number")) || !next.getJMSRedelivered()) {
        numbers.add(next.getIntProperty("number"));
      }
    }
    return numbers;
  }

  private Session session(int mode) throws JMSException {
    Connection connection = factory.createConnection();
    connections.add(connection);
    connection.start();
    return connection.createSession(mode == Session.SESSION_TRANSACTED, mode);
  }

  private static Message message(Session session, int number) throws JMSException {
    Message message = session.createTextMessage(BODY);
    message.setIntProperty("number", number);
    return message;
  }

  private void until(String what, Callable<Boolean> condition) {
    await(what)
        .dontCatchUncaughtExceptions()
        .atMost(PATIENCE)
        .until(
            () -> {
              for (Future<?> sender : senders) {
                if (sender.isDone()) {
                  sender.get();
                }
              }
              return condition.call();
            });
  }
}

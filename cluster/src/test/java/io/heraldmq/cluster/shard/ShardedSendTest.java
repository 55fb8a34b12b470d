package io.heraldmq.cluster.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.heraldmq.engine.Operator;
import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.Salvage;
import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Policies;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.engine.view.StoreReport;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.openwire.WireMessage;
import io.heraldmq.store.disk.LocalDisk;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQMessageProducer;
import org.apache.activemq.AsyncCallback;
import org.apache.activemq.ScheduledMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardedSendTest extends ShardScenarios {
  private static final int LARGE_COUNT = 200;
  private static final Queue SMALL = new ActiveMQQueue("sharded.small");

  @Override
  EngineConfig config() {
    Policy small = Policy.builder().memoryCursor(true).memoryLimitBytes(20_000).build();
    var entry =
        new Policies.Entry(new DestinationPattern(Destination.queue("sharded.small")), small);
    return EngineConfig.builder().policies(new Policies(List.of(entry), Policy.DEFAULT)).build();
  }

  @Test
  void aMessageGroupKeepsItsOrder() throws JMSException {
    fill(90);

    List<Integer> numbers =
        numbers(receive(session(Session.AUTO_ACKNOWLEDGE).createConsumer(sharded), 90));

    assertThat(numbers).containsExactlyInAnyOrderElementsOf(upTo(90));
    for (int shard : upTo(3)) {
      assertThat(numbers.stream().filter(number -> number % 3 == shard)).isSorted();
    }
  }

  @Test
  void aSendNeedsOnlyItsOwnShardAndGroupZero() throws Exception {
    Session session = session(Session.AUTO_ACKNOWLEDGE);
    groups.kill(1);
    session.createProducer(sharded).send(message(session, 0, 2));
    sendInTurns(session, plain, 3);
    assertHolds(plain, 3);
    groups.start(1);

    assertHolds(sharded, 1);
  }

  @Test
  void theSameSendOnceIdIsStoredOnceWhoeverSendsIt() throws JMSException {
    Session session = session(Session.AUTO_ACKNOWLEDGE);
    for (int producer = 0; producer < 10; producer++) {
      Message message = session.createMessage();
      message.setIntProperty("number", 0);
      message.setStringProperty("_AMQ_DUPL_ID", "order-1");
      session.createProducer(sharded).send(message);
    }

    assertHolds(sharded, 1);
  }

  @Test
  void thousandsOfRepeatedSendsAreStoredOnce() throws Exception {
    int count = 3_000;
    Session session = connectWithFailover().createSession(false, Session.AUTO_ACKNOWLEDGE);
    var producer = (ActiveMQMessageProducer) session.createProducer(sharded);
    // Group 1 stores its share, but the client hears of none of it.
    CompletableFuture<Traps.Caught> first = groups.traps.set(1, WireMessage.class::isInstance);
    var confirmed = new CountDownLatch(count);
    List<JMSException> errors = new CopyOnWriteArrayList<>();
    var callback =
        new AsyncCallback() {
          @Override
          public void onSuccess() {
            confirmed.countDown();
          }

          @Override
          public void onException(JMSException error) {
            errors.add(error);
          }
        };
    for (int number = 0; number < count; number++) {
      producer.send(message(session, number, number % 3), callback);
    }
    await()
        .atMost(Duration.ofMillis(PATIENCE_MILLIS))
        .until(() -> confirmed.getCount() == count / 3);
    first.get().deliverUnanswered().run();

    assertThat(confirmed.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)).isTrue();
    assertThat(errors).isEmpty();
    MessageConsumer consumer = session(Session.AUTO_ACKNOWLEDGE).createConsumer(sharded);
    assertThat(numbers(receive(consumer, count)).stream().sorted()).isEqualTo(upTo(count));
    consumer.close();
    assertHolds(sharded, 0);
  }

  @Test
  void aFullShardHoldsItsProducerBackUntilAConsumerMakesRoom() throws Exception {
    Session session =
        connect("jms.producerWindowSize=8000").createSession(false, Session.AUTO_ACKNOWLEDGE);
    MessageProducer producer = session.createProducer(SMALL);
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    var sent = new AtomicInteger();
    var sending =
        new FutureTask<>(
            () -> {
              for (; sent.get() < 600; sent.incrementAndGet()) {
                producer.send(message(session, sent.get(), 1 + sent.get() % 2));
              }
              return true;
            });
    new Thread(sending).start();
    await().until(() -> sent.get() > 50);
    await().during(Duration.ofMillis(200)).until(() -> sent.get() < 300);

    List<Message> received = receive(session(Session.AUTO_ACKNOWLEDGE).createConsumer(SMALL), 600);

    assertThat(sending.get()).isTrue();
    assertThat(numbers(received)).containsExactlyInAnyOrderElementsOf(upTo(600));
  }

  @Test
  void theRouterDoesNotTakeInWhatAFullShardCannot() throws Exception {
    Session session = session(Session.AUTO_ACKNOWLEDGE);
    var sent = new AtomicInteger();
    var sending = new FutureTask<>(() -> sendLarge(session, SMALL, sent));
    new Thread(sending).start();

    await().until(() -> sent.get() > 10);
    await().during(Duration.ofMillis(500)).until(() -> sent.get() < LARGE_COUNT);

    receive(session(Session.AUTO_ACKNOWLEDGE).createConsumer(SMALL), LARGE_COUNT);
    assertThat(sending.get()).isTrue();
  }

  @Test
  void theRouterDoesNotTakeOutWhatAClientDoesNotRead() throws Exception {
    Connection stuck = connect("jms.alwaysSessionAsync=false");
    var release = new CompletableFuture<Boolean>();
    stuck
        .createSession(false, Session.AUTO_ACKNOWLEDGE)
        .createConsumer(sharded)
        .setMessageListener(message -> release.join());
    try (Connection sender = connect("")) {
      sendLarge(
          sender.createSession(false, Session.AUTO_ACKNOWLEDGE), sharded, new AtomicInteger());
    }

    List<Message> leftForOthers = drain(sharded);
    release.complete(true);

    assertThat(leftForOthers.size()).isPositive();
  }

  /**
   * Sends more to one shard than the sockets on the way can hold, with no window and no waiting.
   */
  private static boolean sendLarge(Session session, Queue queue, AtomicInteger sent)
      throws JMSException {
    MessageProducer producer = session.createProducer(queue);
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    Message message = session.createTextMessage("x".repeat(500_000));
    for (; sent.get() < LARGE_COUNT; sent.incrementAndGet()) {
      producer.send(message);
    }
    return true;
  }

  @Test
  void aListThatMixesShardedAndPlainQueuesIsRefused() throws JMSException {
    Session session = session(Session.AUTO_ACKNOWLEDGE);
    var mixed = new ActiveMQQueue(sharded.getQueueName() + "," + plain.getQueueName());

    assertThatThrownBy(() -> session.createProducer(null).send(mixed, message(session, 0, 1)))
        .isInstanceOf(InvalidDestinationException.class)
        .hasMessageContaining("not sharded alike");
    assertHolds(mixed, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sharded.any", "*.any", "plain,sharded.any", "ActiveMQ.DLQ"})
  void aConnectionThatIsNotRoutedIsNotShownAPart(String name) throws JMSException {
    Session session =
        connectTo(groups.member(0).direct.url()).createSession(false, Session.AUTO_ACKNOWLEDGE);

    assertThatThrownBy(() -> session.createConsumer(new ActiveMQQueue(name)))
        .hasMessageContaining("several shards");
    assertThatThrownBy(() -> session.createProducer(sharded))
        .hasMessageContaining("several shards");
    sendInTurns(session, plain, 1);
    assertHolds(plain, 1);
  }

  @Test
  void aClientsControlCommandIsNotTakenForTheRouters() throws Exception {
    var connection = (ActiveMQConnection) connect("");
    var command = new org.apache.activemq.command.ControlCommand();
    command.setCommand("not a request of the router");

    assertThat(connection.syncSendPacket(command).isException()).isFalse();
  }

  @Test
  void aQuestionThatCannotBeReadIsRefusedWithoutAFaultInTheEngine() {
    assertThatThrownBy(() -> groups.ask(1, new byte[] {99}).join())
        .hasMessageContaining("cannot read the question");
  }

  @Test
  void aClientIdHasOneHolder() throws JMSException {
    Connection holder = connect("jms.clientID=only");
    holder.createSession(false, Session.AUTO_ACKNOWLEDGE).createConsumer(sharded);

    assertThatThrownBy(() -> connect("jms.clientID=only"))
        .isInstanceOf(InvalidClientIDException.class);
    holder.close();
    connect("jms.clientID=only")
        .createSession(false, Session.AUTO_ACKNOWLEDGE)
        .createConsumer(sharded);
  }

  @Test
  void removingTheQueueEmptiesEveryShard() throws JMSException {
    fill(6);

    ((ActiveMQConnection) connect("")).destroyDestination((ActiveMQQueue) sharded);

    assertHolds(sharded, 0);
  }

  @Test
  void whatIsMovedToAPlainQueueReachesGroupZeroOnceWhoeverDies() throws Exception {
    fill(9);
    int lostBefore = groups.lostReceipts.get();
    groups.losingReceipts = true;
    moveShardOneToPlain();
    await().until(() -> groups.lostReceipts.get() >= lostBefore + 2);

    for (int group : List.of(0, 1)) {
      groups.kill(group);
      groups.start(group);
    }
    int lost = groups.lostReceipts.get();
    await().until(() -> groups.lostReceipts.get() > lost);
    groups.losingReceipts = false;

    assertThat(numbers(drain(plain))).containsExactly(1, 4, 7);
    assertThat(numbers(drain(sharded))).containsExactlyInAnyOrder(0, 2, 3, 5, 6, 8);
  }

  @Test
  void whatIsMovedToAPlainQueueDoesNotWaitForAWildcardConsumerThatSkipsIt() throws Exception {
    fill(9);
    Session session = session(Session.AUTO_ACKNOWLEDGE);
    var both = new ActiveMQQueue(plain.getQueueName().replace("plain", "*"));
    session.createConsumer(both, "number < 0");

    moveShardOneToPlain();

    assertThat(numbers(receive(session.createConsumer(plain), 3))).containsExactly(1, 4, 7);
  }

  @Test
  void salvageSavesWhatWasOnItsWayToGroupZero(@TempDir Path saved) throws Exception {
    fill(9);
    int lostBefore = groups.lostReceipts.get();
    groups.losingReceipts = true;
    moveShardOneToPlain();
    await().until(() -> groups.lostReceipts.get() > lostBefore);
    groups.kill(1);

    StoreReport report =
        Salvage.save(LocalDisk.scratch(groups.folderOf(1)), LocalDisk.scratch(saved));

    groups.losingReceipts = false;
    groups.start(1);
    assertThat(report.strays()).isEqualTo(3);
    assertThat(report.remarks()).anyMatch(remark -> remark.contains("on their way to group 0"));
    StoreReport afterwards = Salvage.verify(LocalDisk.scratch(saved));
    assertThat(afterwards.intactMessages()).isEqualTo(report.intactMessages() + 3);
    assertThat(afterwards.strays()).isZero();
  }

  private void moveShardOneToPlain() throws JMSException {
    Destination from = Destination.queue(sharded.getQueueName());
    Destination to = Destination.queue(plain.getQueueName());
    Member holder = groups.member(1);
    holder.call(
        () -> {
          try {
            return holder
                .engine
                .newControls()
                .move(from, Selection.ALL, to, new Operator(null, "test"));
          } catch (Refusal e) {
            throw new AssertionError(e);
          }
        });
  }

  @Test
  void theSchedulerRemovesJobsInEveryShardAndShowsNoPartOfThem() throws JMSException {
    Session session = session(Session.AUTO_ACKNOWLEDGE);
    Message job = message(session, 0, 2);
    job.setLongProperty(ScheduledMessage.AMQ_SCHEDULED_DELAY, 3_600_000);
    session.createProducer(sharded).send(job);
    MessageProducer scheduler =
        session.createProducer(
            session.createTopic(ScheduledMessage.AMQ_SCHEDULER_MANAGEMENT_DESTINATION));
    Message request = session.createMessage();
    request.setJMSReplyTo(plain);
    request.setStringProperty(ScheduledMessage.AMQ_SCHEDULER_ACTION, "BROWSE");
    assertThatThrownBy(() -> scheduler.send(request)).hasMessageContaining("herald scheduled");

    Message removal = session.createMessage();
    removal.setStringProperty(ScheduledMessage.AMQ_SCHEDULER_ACTION, "REMOVE");
    removal.setStringProperty(ScheduledMessage.AMQ_SCHEDULED_ID, job.getJMSMessageID());
    scheduler.send(removal);

    Member holder = groups.member(2);
    assertThat(holder.call(() -> holder.engine.newShard().hasScheduled())).isFalse();
    scheduler.send(request);
  }
}

package io.heraldmq.conformance.client;

import static io.heraldmq.conformance.harness.Branches.xaSession;
import static io.heraldmq.conformance.harness.Branches.xid;
import static io.heraldmq.conformance.harness.Traffic.inBackground;
import static io.heraldmq.conformance.harness.Traffic.outcomeOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.heraldmq.client.BrokerEvent;
import io.heraldmq.client.HeraldConnection;
import io.heraldmq.client.HeraldConnectionFactory;
import io.heraldmq.client.TransactionInDoubtException;
import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an application is told when the network breaks. */
class OutageTest extends ClientScenarios {
  private Relay relay;
  private Semaphore interruptions;
  private Semaphore resumptions;

  @BeforeEach
  void openRelay() throws IOException {
    relay = new Relay(broker.port());
    interruptions = new Semaphore(0);
    resumptions = new Semaphore(0);
  }

  @AfterEach
  void closeRelay() throws IOException {
    relay.close();
  }

  @Test
  void aCommitWhoseAnswerWasLostIsInDoubtAndIsNotRepeated() throws Exception {
    var session = session(failover(""), Session.SESSION_TRANSACTED);
    var producer = session.createProducer(queue);
    producer.send(text(session, "first"));
    relay.loseReplies();
    var committing = inBackground(() -> catchThrowable(session::commit));
    await("the broker has committed", () -> !queued().isEmpty());
    reconnect();

    assertThat(outcomeOf(committing)).isInstanceOf(TransactionInDoubtException.class);
    producer.send(text(session, "second"));
    session.commit();
    assertThat(queued()).containsExactly("first", "second");
  }

  @ParameterizedTest(name = "with a listener: {0}")
  @ValueSource(booleans = {true, false})
  void unconfirmedSendsAreRepeatedAndStoredOnceInOrder(boolean listens) throws Exception {
    var connection = failover("jms.useAsyncSend=true");
    var session = session(connection);
    var producer = session.createProducer(queue);
    BlockingQueue<Object> outcomes = new LinkedBlockingQueue<>();
    relay.loseReplies();
    for (String text : numbers(0, 20)) {
      if (text.equals("10")) {
        await("the first half is stored", () -> queued().size() == 10);
        relay.loseRequests();
      }
      if (listens) {
        producer.send(text(session, text), into(outcomes));
      } else {
        producer.send(text(session, text));
      }
    }
    reconnect();
    connection.close();

    assertThat(queued()).containsExactly(numbers(0, 20));
    assertThat(outcomes).hasSize(listens ? 20 : 0).allMatch(Message.class::isInstance);
  }

  @Test
  @Tag("classic-fails")
  void aMessageThatIsAcknowledgedAfterTheOutageIsNotSeenAgain() throws Exception {
    send(queue, "a", "b");
    var consumer = session(failover(""), Session.CLIENT_ACKNOWLEDGE).createConsumer(queue);
    var first = expect(consumer, "a");
    reconnect();
    first.acknowledge();

    expect(consumer, "b").acknowledge();
    await("both are gone", () -> queued().isEmpty());
  }

  @Test
  @Tag("classic-fails")
  void aRapidStreamArrivesOnceAndInOrderThroughManyBreaks() throws Exception {
    BlockingQueue<Message> received = new LinkedBlockingQueue<>();
    session(failover("maxReconnectDelay=20"))
        .createConsumer(queue)
        .setMessageListener(received::add);
    var session = session(failover("maxReconnectDelay=20&jms.useAsyncSend=true"));
    var sending =
        inBackground(
            () -> {
              send(session, queue, numbers(0, 10_000));
              return null;
            });

    for (String text : numbers(0, 10_000)) {
      assertThat(textOf(take(received))).isEqualTo(text);
      if (text.endsWith("500")) {
        relay.cut();
      }
    }
    outcomeOf(sending);
    await("all are acknowledged", () -> queued().isEmpty());
    assertThat(received).isEmpty();
  }

  @Test
  void aWaitingPullGoesOnAfterTheOutage() throws Exception {
    var consumer = session(failover("jms.prefetchPolicy.all=0")).createConsumer(queue);
    var receiving = inBackground(consumer::receive);
    reconnect();
    send(queue, "a");

    assertThat(textOf(outcomeOf(receiving))).isEqualTo("a");
  }

  @Test
  @Tag("classic-fails")
  void eventsAreNeitherMissedNorRepeated() throws Exception {
    BlockingQueue<BrokerEvent> events = new LinkedBlockingQueue<>();
    failover("").subscribeToEvents("Consumer.Queue." + name, 0, events::add);
    var consumer = session().createConsumer(queue);
    assertThat(take(events).type()).isEqualTo("consumer.started");
    relay.loseReplies();
    consumer.close();
    reconnect();

    assertThat(take(events).type()).isEqualTo("consumer.stopped");
  }

  @Test
  void withoutFailoverABreakFailsTheWaitingCallAndReachesTheListener() throws Exception {
    var connection = connectTo(relay.url());
    BlockingQueue<JMSException> failures = new LinkedBlockingQueue<>();
    connection.setExceptionListener(failures::add);
    var consumer = session(connection).createConsumer(queue);
    var receiving = inBackground(() -> catchThrowable(consumer::receive));
    relay.cut();

    assertThat(take(failures)).hasMessageContaining("broke");
    assertThat(outcomeOf(receiving)).isInstanceOf(JMSException.class);
  }

  @Test
  void aCloseEndsTheWaitForABroker() throws Exception {
    var connection = failover("");
    var session = session(connection);
    var producer = session.createProducer(queue);
    relay.close();
    var message = text(session, "never");
    var sending = inBackground(() -> catchThrowable(() -> producer.send(message)));

    connection.close();

    assertThat(outcomeOf(sending)).isInstanceOf(JMSException.class);
  }

  @Test
  void failoverGivesUpAfterItsAttemptsAndPassesOverADeadAddress() throws Exception {
    var session = session(failover("maxReconnectAttempts=2"));
    relay.close();

    assertThrows(JMSException.class, () -> send(session, queue, "never"));
    send(
        session(connectTo("failover:(%s,%s)?randomize=false".formatted(relay.url(), broker.url()))),
        queue,
        "a");
    assertThat(queued()).containsExactly("a");
  }

  @ParameterizedTest(name = "in one phase: {0}")
  @ValueSource(booleans = {true, false})
  @Tag("classic-fails")
  void aBranchThatLostItsFirstHalfDoesNotCommitItsSecond(boolean onePhase) throws Exception {
    var xid = xid(name);
    var first = ((XAConnection) failover("")).createXASession();
    var second = xaSession(broker);
    var resource = first.getXAResource();
    resource.start(xid, XAResource.TMNOFLAGS);
    send(first, queue, "debit");
    resource.end(xid, XAResource.TMSUCCESS);
    reconnect();
    first.createProducer(queue); // Its answer shows that the broker has dropped the old socket.
    second.getXAResource().start(xid, XAResource.TMJOIN);
    send(second, queue, "credit");
    second.getXAResource().end(xid, XAResource.TMSUCCESS);

    Executable vote = onePhase ? () -> resource.commit(xid, true) : () -> resource.prepare(xid);

    assertThat(assertThrows(XAException.class, vote).errorCode)
        .isEqualTo(XAException.XA_RBROLLBACK);
    assertThat(assertThrows(XAException.class, vote).errorCode).isEqualTo(XAException.XAER_NOTA);
    assertThat(queued()).isEmpty();
  }

  @Test
  void aProducerForARequesterThatHasLeftDoesNotSpoilTheReconnection() throws Exception {
    var responder = session(failover(""));
    try (var requester = broker.connect()) {
      responder.createProducer(session(requester).createTemporaryQueue());
    }
    reconnect();

    send(responder, queue, "a");
    assertThat(queued()).containsExactly("a");
  }

  @Test
  void aBrowseIsNotCutShort() throws Exception {
    send(queue, "a", "b", "c");
    var session = session(failover("initialReconnectDelay=200"));
    Enumeration<?> messages = session.createBrowser(queue).getEnumeration();
    assertThat(textOf((Message) messages.nextElement())).isEqualTo("a");
    session.createProducer(queue); // By its answer, the rest of the browse has come.
    relay.cut();
    await("the client has noticed", interruptions::tryAcquire);

    assertThat(Collections.list(messages))
        .map(message -> textOf((Message) message))
        .contains("b", "c");
  }

  @Test
  void aCloseThatGivesUpUnconfirmedSendsSaysSo() throws Exception {
    var connection = failover("jms.useAsyncSend=true&jms.closeTimeout=50");
    BlockingQueue<JMSException> failures = new LinkedBlockingQueue<>();
    connection.setExceptionListener(failures::add);
    var session = session(connection);
    var producer = session.createProducer(queue);
    relay.loseRequests();
    producer.send(text(session, "lost"));

    connection.close();

    assertThat(take(failures)).hasMessageContaining("may be lost");
  }

  @Test
  void aSecondCloseLetsTheFirstHearTheBrokersAnswer() throws Exception {
    var connection = failover("jms.closeTimeout=" + PATIENCE_MILLIS);
    relay.freeze();
    var first = inBackground(() -> catchThrowable(connection::close));
    var second = inBackground(() -> catchThrowable(connection::close));

    assertThrows(TimeoutException.class, () -> first.get(QUIET_MILLIS, TimeUnit.MILLISECONDS));
    relay.thaw();
    assertThat(outcomeOf(first)).isNull();
    assertThat(outcomeOf(second)).isNull();
  }

  @Test
  void aConsumerThatWasNotOpenedInTimeHoldsNoMessages() throws Exception {
    send(queue, "a");
    var session = session(failover(""));
    relay.freeze();
    Thread.currentThread().interrupt();
    var failure = catchThrowable(() -> session.createConsumer(queue));
    assertThat(Thread.interrupted()).isTrue();
    relay.thaw();

    assertThat(failure).isInstanceOf(JMSException.class);
    expect(session.createConsumer(queue), "a");
  }

  @Test
  void aReceiveReturnsNullWhenItsConnectionIsClosedInAnOutage() throws Exception {
    var connection = failover("");
    var consumer = session(connection).createConsumer(queue);
    var receiving = waitingIn(consumer::receive);
    // A running listener holds the close open.
    var entered = new Semaphore(0);
    var proceed = new Semaphore(0);
    session(connection)
        .createConsumer(topic)
        .setMessageListener(
            message -> {
              entered.release();
              proceed.acquireUninterruptibly();
            });
    send(topic, "a");
    await("the listener runs", entered::tryAcquire);
    relay.close();
    await("the client has noticed", interruptions::tryAcquire);

    var closing = inBackground(() -> catchThrowable(connection::close));

    try {
      assertThat(outcomeOf(receiving)).isNull();
    } finally {
      proceed.release();
    }
    assertThat(outcomeOf(closing)).isNull();
  }

  @Test
  void aContextClosesWhileItsFirstUseWaitsForABroker() throws Exception {
    relay.close();
    var context = new HeraldConnectionFactory("failover:" + relay.url()).createContext();
    var using = waitingIn(() -> catchThrowable(context::createProducer));

    assertThat(outcomeOf(inBackground(() -> catchThrowable(context::close)))).isNull();
    assertThat(outcomeOf(using)).isInstanceOf(JMSRuntimeException.class);
  }

  @Test
  void aContextClosesWhileItsListenerWaitsForABroker() throws Exception {
    send(queue, "request");
    var context = new HeraldConnectionFactory("failover:" + relay.url()).createContext();
    var producer = context.createProducer();
    var entered = new Semaphore(0);
    var proceed = new Semaphore(0);
    context
        .createConsumer(queue)
        .setMessageListener(
            request -> {
              entered.release();
              proceed.acquireUninterruptibly();
              producer.send(queue, "reply");
            });
    await("the listener runs", entered::tryAcquire);
    relay.close();
    proceed.release();

    assertThat(outcomeOf(inBackground(() -> catchThrowable(context::close)))).isNull();
  }

  /** Starts the call on a thread of its own, and returns once that waits. */
  private static <T> Future<T> waitingIn(Callable<T> call) {
    var task = new FutureTask<>(call);
    var thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    await("the call waits", () -> thread.getState().name().endsWith("WAITING"));
    return task;
  }

  private HeraldConnection failover(String options) throws JMSException {
    var connection = (HeraldConnection) connectTo("failover:(" + relay.url() + ")?" + options);
    Semaphore breaks = interruptions;
    Semaphore count = resumptions;
    connection.setOutageListener(
        new HeraldConnection.OutageListener() {
          @Override
          public void onInterrupted() {
            breaks.release();
          }

          @Override
          public void onResumed() {
            count.release();
          }
        });
    return connection;
  }

  private void reconnect() throws IOException {
    relay.cut();
    await("the client has reconnected", resumptions::tryAcquire);
  }
}

package io.heraldmq.conformance.core;

import static io.heraldmq.conformance.harness.Branches.xaSession;
import static io.heraldmq.conformance.harness.Branches.xid;
import static io.heraldmq.conformance.harness.Traffic.expectNumbered;
import static io.heraldmq.conformance.harness.Traffic.inBackground;
import static io.heraldmq.conformance.harness.Traffic.outcomeOf;
import static io.heraldmq.conformance.harness.Traffic.sendNumbered;
import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.TransactionRolledBackException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A limit holds producers back, loses nothing, and lifts once consumers have made room. */
class NoSpaceTest extends OwnBrokerScenarios {
  private static final int BODY_BYTES = 32 << 10;

  @ParameterizedTest
  @ValueSource(ints = {PERSISTENT, NON_PERSISTENT})
  @Tag("classic-fails")
  void aFullBrokerRefusesSendsUntilItIsDrained(int mode) throws Exception {
    startWithLittleSpace("sendFailIfNoSpace='true'");
    var session = session("jms.alwaysSyncSend=true");
    var producer = session.createProducer(queue);
    producer.setDeliveryMode(mode);
    var accepted = new AtomicInteger();

    var refusal =
        assertThrows(
            ResourceAllocationException.class,
            () -> {
              for (; accepted.get() < 1_000; accepted.incrementAndGet()) {
                sendNumbered(session, producer, accepted.get(), accepted.get() + 1, BODY_BYTES);
              }
            });

    assertThat(refusal).hasMessageContaining(mode == PERSISTENT ? "storeUsage" : "tempUsage");
    assertThat(accepted).hasValueGreaterThan(64);
    var consumer = session.createConsumer(queue);
    expectNumbered(consumer, 0, accepted.get(), BODY_BYTES);
    await("a send is accepted", () -> isAccepted(producer, text(session, "again")));
    expectOnly(consumer, "again");
  }

  @ParameterizedTest
  @ValueSource(ints = {PERSISTENT, NON_PERSISTENT})
  @Tag("classic-fails")
  void aWindowHoldsAProducerBackWhileItsOwnConnectionMakesRoom(int mode) throws Exception {
    startWithLittleSpace("");
    var connection = broker.connect("jms.useAsyncSend=true&jms.producerWindowSize=200000");
    var session = session(connection);
    var producer = session.createProducer(queue);
    producer.setDeliveryMode(mode);

    var sending =
        inBackground(
            () -> {
              sendNumbered(session, producer, 0, 500, BODY_BYTES);
              return null;
            });
    assertThrows(TimeoutException.class, () -> sending.get(2 * QUIET_MILLIS, MILLISECONDS));

    expectNumbered(session(connection).createConsumer(queue), 0, 500, BODY_BYTES);
    outcomeOf(sending);
  }

  @Test
  @Tag("classic-fails")
  void aTransactionLargerThanTheStoreFailsWholeAndGivesItsSpaceBack() throws Exception {
    startWithLittleSpace("sendFailIfNoSpaceAfterTimeout='300'");
    var session = session(SESSION_TRANSACTED);
    var producer = session.createProducer(queue);

    sendNumbered(session, producer, 0, 300, BODY_BYTES);
    assertThrows(TransactionRolledBackException.class, session::commit);

    var later = session();
    var again = later.createProducer(queue);
    await("a send is accepted", () -> isAccepted(again, text(later, "again")));
    expectOnly(later.createConsumer(queue), "again");
  }

  @Test
  @Tag("classic-fails")
  void anotherConnectionCannotCommitABranchWithoutASendThatStillWaits() throws Exception {
    broker
        .children(
            policies(
                """
        <policyEntry queue=">" memoryLimit="10kb">
          <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
        </policyEntry>
        """))
        .start();
    var session = session("jms.alwaysSyncSend=true");
    var filler = session.createProducer(queue);
    filler.setDeliveryMode(NON_PERSISTENT);
    sendNumbered(session, filler, 0, 1, BODY_BYTES);
    var worker = xaSession(broker);
    var coordinator = xaSession(broker).getXAResource();

    worker.getXAResource().start(xid(name), TMNOFLAGS);
    worker.createProducer(queue).send(text(worker, "held back"), NON_PERSISTENT, 4, 0);
    worker.getXAResource().end(xid(name), TMSUCCESS);

    var failure = assertThrows(XAException.class, () -> coordinator.commit(xid(name), true));
    assertEquals(XAException.XA_RBROLLBACK, failure.errorCode);
  }

  @Test
  @Tag("classic-fails")
  void anIdleConsumerDoesNotLetATransactionPassTheLimit() throws Exception {
    startWithLittleSpace("sendFailIfNoSpace='true'");
    session().createConsumer(queue);
    var session = session(SESSION_TRANSACTED);
    var producer = session.createProducer(queue);
    producer.setDeliveryMode(NON_PERSISTENT);

    sendNumbered(session, producer, 0, 600, BODY_BYTES);

    assertThrows(TransactionRolledBackException.class, session::commit);
  }

  @ParameterizedTest
  @ValueSource(ints = {PERSISTENT, NON_PERSISTENT})
  @Tag("classic-fails")
  void aQueueThatKeepsUpGoesOnBesideTheOneThatFilledTheBroker(int mode) throws Exception {
    startWithLittleSpace("sendFailIfNoSpace='true'");
    var session = session("jms.alwaysSyncSend=true");
    var neglected = session.createProducer(queue);
    neglected.setDeliveryMode(mode);
    assertThrows(
        ResourceAllocationException.class,
        () -> sendNumbered(session, neglected, 0, 1_000, BODY_BYTES));

    var other = session.createQueue(name + ".other");
    var consumer = session().createConsumer(other);
    var producer = session.createProducer(other);
    producer.setDeliveryMode(mode);
    for (int i = 0; i < 200; i++) {
      sendNumbered(session, producer, i, i + 1, 1_024);
      expectNumbered(consumer, i, i + 1, 1_024);
    }
  }

  private void startWithLittleSpace(String attributes) throws Exception {
    broker
        .children(
            """
        <systemUsage><systemUsage %s>
          <memoryUsage><memoryUsage limit="1mb"/></memoryUsage>
          <storeUsage><storeUsage limit="4mb"/></storeUsage>
          <tempUsage><tempUsage limit="4mb"/></tempUsage>
        </systemUsage></systemUsage>
        """
                .formatted(attributes))
        .start();
  }

  private static boolean isAccepted(MessageProducer producer, Message message) throws JMSException {
    try {
      producer.send(message);
      return true;
    } catch (ResourceAllocationException stillFull) {
      return false;
    }
  }
}

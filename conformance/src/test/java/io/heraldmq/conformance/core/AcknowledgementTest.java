package io.heraldmq.conformance.core;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.DUPS_OK_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.apache.activemq.ActiveMQSession.INDIVIDUAL_ACKNOWLEDGE;

import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.Session;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AcknowledgementTest extends CoreScenarios {
  @ParameterizedTest(name = "mode {0}")
  @ValueSource(ints = {AUTO_ACKNOWLEDGE, DUPS_OK_ACKNOWLEDGE})
  void closingReturnsOnlyPrefetchedMessagesAndTheyAreNotRedeliveries(int mode) throws Exception {
    send(queue, "a", "b", "c");
    try (var connection = broker.connect()) {
      var consumer = session(connection, mode).createConsumer(queue);
      awaitBuffered(consumer, 3);
      expect(consumer, "a");
    }

    var consumer = session().createConsumer(queue);
    expectDelivery(consumer, "b", 1);
    expectDelivery(consumer, "c", 1);
    expectNothing(consumer);
  }

  @Test
  void lazyBatchesOfTopicAcknowledgementsKeepMessagesFlowing() throws Exception {
    var subscriber =
        session("jms.prefetchPolicy.all=10", DUPS_OK_ACKNOWLEDGE).createConsumer(topic);
    send(topic, numbers(0, 53));
    expectOnly(subscriber, numbers(0, 53));
  }

  @Test
  void optimizedAcknowledgementsCoverWholeBatchesAndTheRestOnClose() throws Exception {
    send(queue, numbers(0, 40));
    try (var connection =
        broker.connect("jms.optimizeAcknowledge=true&jms.prefetchPolicy.all=10")) {
      expect(session(connection).createConsumer(queue), numbers(0, 33));
    }

    expectOnly(session().createConsumer(queue), numbers(33, 40));
  }

  @Test
  void aClientAcknowledgementCoversEverythingReceivedSoFar() throws Exception {
    send(queue, "a", "b", "c", "d");
    try (var connection = broker.connect()) {
      var consumer = session(connection, CLIENT_ACKNOWLEDGE).createConsumer(queue);
      var first = expect(consumer, "a");
      expect(consumer, "b");
      first.acknowledge();
      expect(consumer, "c");
    }

    var consumer = session().createConsumer(queue);
    expectDelivery(consumer, "c", 2);
    expectDelivery(consumer, "d", 1);
    expectNothing(consumer);
  }

  @Test
  void anIndividualAcknowledgementCoversOneMessage() throws Exception {
    send(queue, "a", "b", "c", "d");
    try (var connection = broker.connect()) {
      var consumer = session(connection, INDIVIDUAL_ACKNOWLEDGE).createConsumer(queue);
      expect(consumer, "a", "b").acknowledge();
      expect(consumer, "c", "d").acknowledge();
    }

    expectOnly(session().createConsumer(queue), "a", "c");
  }

  @ParameterizedTest(name = "mode {0}")
  @ValueSource(ints = {CLIENT_ACKNOWLEDGE, INDIVIDUAL_ACKNOWLEDGE, SESSION_TRANSACTED})
  void aConsumerMayReceiveFarMoreThanItsPrefetchBeforeAcknowledging(int mode) throws Exception {
    send(queue, numbers(0, 30));
    expectOnly(session("jms.prefetchPolicy.all=4", mode).createConsumer(queue), numbers(0, 30));
  }

  @Test
  void recoverRepeatsUnacknowledgedMessagesAndTheyCanThenBeAcknowledged() throws Exception {
    send(queue, "a", "b", "c");
    try (var connection = broker.connect(REDELIVER_AT_ONCE)) {
      var session = session(connection, CLIENT_ACKNOWLEDGE);
      var consumer = session.createConsumer(queue);
      expect(consumer, "a").acknowledge();
      expect(consumer, "b");
      session.recover();
      expectDelivery(consumer, "b", 2).acknowledge();
    }

    expectOnly(session().createConsumer(queue), "c");
  }

  @Test
  void eachConsumerThatLeavesWithoutAcknowledgingAddsOneToTheDeliveryCount() throws Exception {
    send(queue, "a");
    for (int delivery = 1; delivery <= 4; delivery++) {
      try (var connection = broker.connect()) {
        var consumer = session(connection, CLIENT_ACKNOWLEDGE).createConsumer(queue);
        expectDelivery(consumer, "a", delivery);
      }
    }
  }

  @Test
  void aBrokenConnectionMakesEvenUnreadPrefetchedMessagesRedeliveries() throws Exception {
    send(queue, "read", "unread");
    try (var relay = new Relay(broker.port())) {
      var doomed = session(connectTo(relay.url()), CLIENT_ACKNOWLEDGE).createConsumer(queue);
      awaitBuffered(doomed, 2);
      expect(doomed, "read");
    }

    var consumer = session().createConsumer(queue);
    expectDelivery(consumer, "read", 2);
    expectDelivery(consumer, "unread", 2);
  }

  @Test
  void transactedSendsAppearOnCommitAndNeverAfterRollback() throws Exception {
    var consumer = session().createConsumer(queue);
    var subscriber = session().createConsumer(topic);
    var session = session(SESSION_TRANSACTED);
    send(session, queue, "undone");
    send(session, topic, "undone");
    session.rollback();
    send(session, queue, "a", "b");
    send(session, topic, "c");
    expectNothing(consumer);

    session.commit();
    expectOnly(consumer, "a", "b");
    expectOnly(subscriber, "c");
  }

  @Test
  void aReceiveAndASendInOneTransactionStandOrFallTogether() throws Exception {
    var output = new ActiveMQQueue(name + ".out");
    send(queue, "job");
    try (var connection = broker.connect(REDELIVER_AT_ONCE)) {
      var session = session(connection, SESSION_TRANSACTED);
      var consumer = session.createConsumer(queue);
      expectDelivery(consumer, "job", 1);
      send(session, output, "first try");
      session.rollback();
      expectDelivery(consumer, "job", 2);
      send(session, output, "second try");
      session.commit();
    }

    expectOnly(session().createConsumer(output), "second try");
    expectNothing(session().createConsumer(queue));
  }

  @Test
  void closingAConnectionRollsBackItsOpenTransaction() throws Exception {
    send(queue, "taken");
    try (var connection = broker.connect()) {
      var session = session(connection, SESSION_TRANSACTED);
      expect(session.createConsumer(queue), "taken");
      send(session, queue, "uncommitted");
    }

    var consumer = session().createConsumer(queue);
    expectDelivery(consumer, "taken", 2);
    expectNothing(consumer);
  }

  @Test
  @Tag("classic-fails")
  void rollbacksStillCountAfterTheirConsumerHasGone() throws Exception {
    send(queue, "job");
    try (var connection = broker.connect(REDELIVER_AT_ONCE)) {
      var session = session(connection, Session.SESSION_TRANSACTED);
      var consumer = session.createConsumer(queue);
      for (int delivery = 1; delivery <= 4; delivery++) {
        expectDelivery(consumer, "job", delivery);
        session.rollback();
      }
    }

    expectDelivery(session().createConsumer(queue), "job", 5);
  }

  @Test
  @Tag("classic-fails")
  void aClosingConnectionFlagsWhatEachOfItsConsumersHadRead() throws Exception {
    var other = new ActiveMQQueue(name + ".other");
    send(queue, "first");
    send(other, "second", "unread");
    try (var connection = broker.connect()) {
      expect(session(connection, Session.CLIENT_ACKNOWLEDGE).createConsumer(queue), "first");
      expect(session(connection, Session.CLIENT_ACKNOWLEDGE).createConsumer(other), "second");
    }

    expectDelivery(session().createConsumer(queue), "first", 2);
    var consumer = session().createConsumer(other);
    expectDelivery(consumer, "second", 2);
    expectDelivery(consumer, "unread", 1);
  }
}

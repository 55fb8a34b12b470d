package io.heraldmq.cluster.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each transaction takes three messages, one from each shard, and sends three to a plain queue. */
class SpanningCommitTest extends ShardScenarios {
  private static final int DECIDER = 2;

  private Session move() throws JMSException {
    fill(3);
    Session session = session(Session.SESSION_TRANSACTED);
    receive(session.createConsumer(sharded), 3);
    sendInTurns(session, plain, 3);
    return session;
  }

  private static FutureTask<Boolean> commitMeanwhile(Session session) {
    var commit =
        new FutureTask<>(
            () -> {
              session.commit();
              return true;
            });
    new Thread(commit).start();
    return commit;
  }

  private void assertMoved(boolean moved) throws JMSException {
    awaitAllSettled();
    assertHolds(plain, moved ? 3 : 0);
    if (!moved) {
      // A group may not yet have heard that the consumer's link is gone.
      MessageConsumer consumer = session(Session.AUTO_ACKNOWLEDGE).createConsumer(sharded);
      assertThat(receive(consumer, 3)).extracting(Message::getJMSRedelivered).containsOnly(true);
    } else {
      closeConnections();
      assertHolds(sharded, 0);
    }
  }

  @Test
  void itCommitsEverywhere() throws JMSException {
    move().commit();

    assertMoved(true);
  }

  @Test
  void itRollsBackEverywhere() throws JMSException {
    Session session = move();
    session.rollback();
    session.close();

    assertMoved(false);
  }

  @Test
  void whatWasRolledBackCanBeCommittedLater() throws JMSException {
    fill(6);
    Session session =
        connect("jms.redeliveryPolicy.initialRedeliveryDelay=0")
            .createSession(true, Session.SESSION_TRANSACTED);
    MessageConsumer consumer = session.createConsumer(sharded);
    receive(consumer, 5);
    session.rollback();
    for (int pair = 0; pair < 3; pair++) {
      receive(consumer, 2);
      session.commit();
    }
    closeConnections();

    assertHolds(sharded, 0);
  }

  @Test
  void aSendThatOneGroupRefusesUndoesThemAll() throws JMSException {
    Session session = move();
    var mixed = new ActiveMQQueue(sharded.getQueueName() + "," + plain.getQueueName());
    session.createProducer(null).send(mixed, session.createMessage());

    assertThatThrownBy(session::commit).isInstanceOf(TransactionRolledBackException.class);
    session.close();
    assertMoved(false);
  }

  @ParameterizedTest(name = "at {1} in group {0}")
  @CsvSource({
    "0, PREPARE, false, false",
    "1, PREPARE, true, false",
    "2, DECIDE, false, false",
    "0, COMMIT, false, true",
    "1, COMMIT, true, true"
  })
  void aCutLinkLeavesAllOrNothing(int group, Control.Verb step, boolean arrives, boolean moved)
      throws Exception {
    Session session = move();
    CompletableFuture<Traps.Caught> caught = groups.traps.set(group, step);
    FutureTask<Boolean> commit = commitMeanwhile(session);

    (arrives ? caught.get().deliverUnanswered() : caught.get().cut()).run();

    assertThatThrownBy(commit::get).hasCauseInstanceOf(JMSException.class);
    assertMoved(moved);
  }

  @Test
  void aDecisionStandsThoughTheRouterNeverHeardIt() throws Exception {
    Session session = move();
    CompletableFuture<Traps.Caught> caught = groups.traps.set(DECIDER, Control.Verb.DECIDE);
    FutureTask<Boolean> commit = commitMeanwhile(session);

    caught.get().deliverUnanswered().run();

    assertThatThrownBy(commit::get).hasCauseInstanceOf(JMSException.class);
    assertMoved(true);
  }

  @ParameterizedTest(name = "at {1}")
  @CsvSource({"2, DECIDE, false", "0, COMMIT, true", "2, FORGET, true"})
  void theDeathOfEveryGroupLeavesAllOrNothing(int group, Control.Verb step, boolean moved)
      throws Exception {
    Session session = move();
    CompletableFuture<Traps.Caught> caught = groups.traps.set(group, step);
    FutureTask<Boolean> commit = commitMeanwhile(session);
    caught.get();

    for (int each : List.of(DECIDER, 0, 1)) {
      groups.kill(each);
    }
    await().until(commit::isDone);
    for (int each : upTo(3)) {
      groups.start(each);
    }

    assertMoved(moved);
  }

  @Test
  void aDecisionThatArrivesAfterAPartHasRolledBackIsShutOut() throws Exception {
    Session session = move();
    CompletableFuture<Traps.Caught> caught = groups.traps.set(DECIDER, Control.Verb.DECIDE);
    FutureTask<Boolean> commit = commitMeanwhile(session);
    caught.get();
    groups.kill(0);
    groups.start(0);
    awaitAllSettled();

    caught.get().deliverLate().run();

    assertThatThrownBy(commit::get).hasCauseInstanceOf(JMSException.class);
    assertMoved(false);
  }
}

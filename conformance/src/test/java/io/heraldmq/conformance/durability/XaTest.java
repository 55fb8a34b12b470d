package io.heraldmq.conformance.durability;

import static io.heraldmq.conformance.harness.Branches.inDoubt;
import static io.heraldmq.conformance.harness.Branches.xaSession;
import static io.heraldmq.conformance.harness.Branches.xid;
import static io.heraldmq.conformance.harness.Traffic.expectNumbered;
import static io.heraldmq.conformance.harness.Traffic.sendNumbered;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.Queue;
import jakarta.jms.XASession;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class XaTest extends DurabilityScenarios {
  private final Queue output = new ActiveMQQueue("results");
  private final Xid xid = xid("transfer");

  @Test
  void aPreparedTransactionStaysInDoubtAcrossAKillAndThenCommits() throws Exception {
    prepareAMoveOfOneJob();

    killAndRestart();
    var jobs = session().createConsumer(queue);
    var results = session().createConsumer(output);
    expectOnly(jobs, "next job");
    expectNothing(results);
    var resource = xaSession(broker).getXAResource();
    assertArrayEquals(new Xid[] {xid}, inDoubt(resource));

    resource.commit(xid, false);
    expectOnly(results, "result");
    expectNothing(jobs);
    assertArrayEquals(new Xid[0], inDoubt(resource));
  }

  @Test
  void aPreparedTransactionRolledBackAfterAKillReturnsWhatItReceived() throws Exception {
    prepareAMoveOfOneJob();

    killAndRestart();
    var resource = xaSession(broker).getXAResource();
    assertArrayEquals(new Xid[] {xid}, inDoubt(resource));
    resource.rollback(xid);

    expectOnly(session().createConsumer(queue), "job", "next job");
    expectNothing(session().createConsumer(output));
    assertArrayEquals(new Xid[0], inDoubt(resource));
  }

  @Test
  void finishedAndUnpreparedTransactionsLeaveNothingInDoubtAfterAKill() throws Exception {
    var session = xaSession(broker);
    var resource = session.getXAResource();
    resource.commit(sendInBranch(session, "one phase"), true);
    Xid twoPhases = sendInBranch(session, "two phases");
    assertEquals(XAResource.XA_OK, resource.prepare(twoPhases));
    resource.commit(twoPhases, false);
    Xid rolledBack = sendInBranch(session, "rolled back");
    resource.prepare(rolledBack);
    resource.rollback(rolledBack);
    resource.start(xid, XAResource.TMNOFLAGS);
    resource.end(xid, XAResource.TMSUCCESS);
    assertEquals(XAResource.XA_RDONLY, resource.prepare(xid));
    Xid unprepared = sendInBranch(session, "unprepared");

    killAndRestart();
    var recovery = xaSession(broker).getXAResource();
    assertArrayEquals(new Xid[0], inDoubt(recovery));
    var unknown = assertThrows(XAException.class, () -> recovery.commit(unprepared, false));
    assertEquals(XAException.XAER_NOTA, unknown.errorCode);
    expectOnly(session().createConsumer(output), "one phase", "two phases");
  }

  @Test
  void aPreparedTransactionKeepsItsPlaceInDurableSubscriptionsAcrossAKill() throws Exception {
    session("jms.clientID=audit").createDurableSubscriber(topic, "all").close();
    var session = xaSession(broker, "jms.clientID=worker");
    var subscriber = session.createDurableSubscriber(topic, "all");
    send(topic, "question");
    session.getXAResource().start(xid, TMNOFLAGS);
    expect(subscriber, "question");
    send(session, topic, "answer");
    session.getXAResource().end(xid, TMSUCCESS);
    session.getXAResource().prepare(xid);

    killAndRestart();

    var worker = session("jms.clientID=worker").createDurableSubscriber(topic, "all");
    var audit = session("jms.clientID=audit").createDurableSubscriber(topic, "all");
    expectOnly(audit, "question");
    xaSession(broker).getXAResource().commit(xid, false);
    expectOnly(worker, "answer");
    expect(audit, "answer");
  }

  @Test
  @Tag("classic-fails")
  void aPreparedTransactionOutlastsTheJournalAroundIt() throws Exception {
    broker.children(
        """
        <systemUsage><systemUsage>
          <storeUsage><storeUsage limit="4mb"/></storeUsage>
        </systemUsage></systemUsage>
        """);
    killAndRestart();
    prepareAMoveOfOneJob();
    // The second round finds the transaction as a restart has left it.
    for (int round = 0; round < 2; round++) {
      var session = session();
      var churn = new ActiveMQQueue("churn" + round);
      var producer = session.createProducer(churn);
      var consumer = session.createConsumer(churn);
      // Three times the store's limit, so its files are compacted or deleted.
      for (int i = 0; i < 96; i++) {
        sendNumbered(session, producer, i, i + 1, 128 << 10);
        expectNumbered(consumer, i, i + 1, 128 << 10);
      }
      killAndRestart();
    }

    xaSession(broker).getXAResource().commit(xid, false);

    expect(session().createConsumer(output), "result");
    expectOnly(session().createConsumer(queue), "next job");
  }

  private void prepareAMoveOfOneJob() throws Exception {
    send(session(), queue, "job", "next job");
    var session = xaSession(broker);
    var resource = session.getXAResource();
    resource.start(xid, XAResource.TMNOFLAGS);
    expect(session.createConsumer(queue), "job");
    send(session, output, "result");
    resource.end(xid, XAResource.TMSUCCESS);
    assertEquals(XAResource.XA_OK, resource.prepare(xid));
  }

  private Xid sendInBranch(XASession session, String text) throws Exception {
    Xid branch = xid(text);
    session.getXAResource().start(branch, XAResource.TMNOFLAGS);
    send(session, output, text);
    session.getXAResource().end(branch, XAResource.TMSUCCESS);
    return branch;
  }
}

package io.heraldmq.conformance.durability;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.nio.charset.StandardCharsets;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.activemq.ActiveMQXAConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.XATransactionId;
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
    var resource = xaSession().getXAResource();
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
    var resource = xaSession().getXAResource();
    assertArrayEquals(new Xid[] {xid}, inDoubt(resource));
    resource.rollback(xid);

    expectOnly(session().createConsumer(queue), "job", "next job");
    expectNothing(session().createConsumer(output));
    assertArrayEquals(new Xid[0], inDoubt(resource));
  }

  @Test
  void finishedAndUnpreparedTransactionsLeaveNothingInDoubtAfterAKill() throws Exception {
    var session = xaSession();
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
    var recovery = xaSession().getXAResource();
    assertArrayEquals(new Xid[0], inDoubt(recovery));
    var unknown = assertThrows(XAException.class, () -> recovery.commit(unprepared, false));
    assertEquals(XAException.XAER_NOTA, unknown.errorCode);
    expectOnly(session().createConsumer(output), "one phase", "two phases");
  }

  private void prepareAMoveOfOneJob() throws Exception {
    send(session(), queue, "job", "next job");
    var session = xaSession();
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

  private XASession xaSession() throws JMSException {
    var connection = broker.connect(new ActiveMQXAConnectionFactory(broker.url()));
    return ((XAConnection) connection).createXASession();
  }

  private static Xid[] inDoubt(XAResource resource) throws XAException {
    return resource.recover(XAResource.TMSTARTRSCAN);
  }

  private static Xid xid(String global) {
    var xid = new XATransactionId();
    xid.setFormatId(86);
    xid.setGlobalTransactionId(global.getBytes(StandardCharsets.UTF_8));
    xid.setBranchQualifier(new byte[] {0, -1, 7});
    return xid;
  }
}

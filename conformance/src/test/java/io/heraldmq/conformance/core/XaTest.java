package io.heraldmq.conformance.core;

import static io.heraldmq.conformance.harness.Branches.inDoubt;
import static io.heraldmq.conformance.harness.Branches.xaSession;
import static io.heraldmq.conformance.harness.Branches.xid;
import static javax.transaction.xa.XAResource.TMJOIN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static javax.transaction.xa.XAResource.XA_OK;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.XASession;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class XaTest extends CoreScenarios {
  @Test
  @Tag("classic-fails")
  void anUnknownBranchIsReportedAsSuch() throws Exception {
    var resource = xaSession(broker).getXAResource();
    Xid unknown = xid(name);

    assertCode(XAException.XAER_NOTA, () -> resource.prepare(unknown));
    assertCode(XAException.XAER_NOTA, () -> resource.commit(unknown, true));
    assertCode(XAException.XAER_NOTA, () -> resource.commit(unknown, false));
    assertCode(XAException.XAER_NOTA, () -> resource.rollback(unknown));
  }

  @Test
  void aCommitInTwoPhasesNeedsAPrepare() throws Exception {
    var session = xaSession(broker);
    sendInBranch(session, TMNOFLAGS, "early");

    assertCode(XAException.XAER_PROTO, () -> session.getXAResource().commit(xid(name), false));
    expectNothing(session().createConsumer(queue));
  }

  @Test
  @Tag("classic-fails")
  void aBranchIsJoinedFromASecondConnectionAndFinishedFromAThird() throws Exception {
    var first = xaSession(broker);
    var second = xaSession(broker);
    var coordinator = xaSession(broker).getXAResource();
    var consumer = session().createConsumer(queue);
    assertTrue(first.getXAResource().isSameRM(second.getXAResource()));

    sendInBranch(first, TMNOFLAGS, "first");
    sendInBranch(second, TMJOIN, "second");
    assertEquals(XA_OK, coordinator.prepare(xid(name)));
    expectNothing(consumer);
    coordinator.commit(xid(name), false);

    expect(consumer, "first", "second");
  }

  @Test
  @Tag("classic-fails")
  void aConnectionTakesItsUnpreparedBranchWithIt() throws Exception {
    var session = xaSession(broker);
    sendInBranch(session, TMNOFLAGS, "abandoned");
    broker.disconnectAll();

    var coordinator = xaSession(broker).getXAResource();
    assertCode(XAException.XAER_NOTA, () -> coordinator.prepare(xid(name)));
    assertEquals(List.of(), browse(session(), queue, null));
  }

  @Test
  void whatAPreparedBranchReceivedStaysHiddenUntilItIsForgotten() throws Exception {
    send(queue, "job");
    var session = xaSession(broker);
    session.getXAResource().start(xid(name), TMNOFLAGS);
    expect(session.createConsumer(queue), "job");
    session.getXAResource().end(xid(name), TMSUCCESS);
    session.getXAResource().prepare(xid(name));
    broker.disconnectAll();

    var consumer = session().createConsumer(queue);
    expectNothing(consumer);
    var coordinator = xaSession(broker).getXAResource();
    assertArrayEquals(new Xid[] {xid(name)}, inDoubt(coordinator));
    coordinator.forget(xid(name));

    expectDelivery(consumer, "job", 2);
  }

  private void sendInBranch(XASession session, int flags, String text) throws Exception {
    session.getXAResource().start(xid(name), flags);
    send(session, queue, text);
    session.getXAResource().end(xid(name), TMSUCCESS);
  }

  private static void assertCode(int code, Executable call) {
    assertEquals(code, assertThrows(XAException.class, call).errorCode);
  }
}

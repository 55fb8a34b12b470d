package io.heraldmq.conformance.features;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_DELAY;

import io.heraldmq.conformance.harness.Branches;
import io.heraldmq.conformance.harness.Traffic;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class SendOnceTest extends FeatureScenarios {
  private static final int WINDOW = 200;

  @Override
  protected void configure() {
    broker.inOwnJvm().attributes("sendOnceWindow='" + WINDOW + "'");
  }

  @Test
  void aRepeatIsConfirmedAndDroppedEvenAfterTheFirstWasConsumed() throws Exception {
    var consumer = client().consume(queue);
    client().send(queue, "first", ONCE, "order-1");
    expect(consumer, "first");
    client().send(queue, "repeat", ONCE, "order-1");
    client().send(queue, "another", ONCE, "order-2");

    expect(consumer, "another");
  }

  @Test
  void eachDestinationJudgesForItself() throws Exception {
    var client = client();
    var subscriber = client.consume(topic);
    client.send(queue, "first", ONCE, "order-1");
    var all = queue("%1$s,%1$s.b,topic://%1$s".formatted(name));
    client.send(all, "second", ONCE, "order-1");
    client.send(all, "third", ONCE, "order-1");
    client.send(all, "end");

    expect(client.consume(queue), "first", "end");
    expect(client.consume(queue(name + ".b")), "second", "end");
    expect(subscriber, "second", "end");
  }

  @Test
  void onlyACommitUsesUpAnIdAndTheRestOfItsTransactionStands() throws Exception {
    var client = client(SESSION_TRANSACTED);
    var rival = client(SESSION_TRANSACTED);
    client.send(queue, "rolled back", ONCE, "order-1");
    client.session.rollback();
    rival.send(queue, "commits last", ONCE, "order-1");
    rival.send(queue, "unrelated");
    client.send(queue, "commits first", ONCE, "order-1");
    client.send(queue, "in the same transaction", ONCE, "order-1");
    client.session.commit();
    rival.session.commit();

    expect(client().consume(queue), "commits first", "unrelated");
  }

  @Test
  void aScheduledMessageArrivesOnceHoweverItsRepeatsAreSent() throws Exception {
    var client = client();
    client.send(queue, "first", ONCE, "order-1", AMQ_SCHEDULED_DELAY, 100L);
    client.send(queue, "scheduled again", ONCE, "order-1", AMQ_SCHEDULED_DELAY, 1L);
    var consumer = client.consume(queue);
    expect(consumer, "first");
    client.send(queue, "sent at once", ONCE, "order-1");

    expectNothing(consumer);
  }

  @Test
  void theWindowAndAPreparedBranchsIdsOutlastAKill() throws Exception {
    int count = 2 * WINDOW;
    Traffic.fill(broker, queue, count, (message, i) -> message.setStringProperty(ONCE, "id" + i));
    var branchQueue = queue(name + ".xa");
    var session = Branches.xaSession(broker);
    Xid xid = Branches.xid(name);
    session.getXAResource().start(xid, XAResource.TMNOFLAGS);
    var prepared = session.createTextMessage("prepared");
    prepared.setStringProperty(ONCE, "branch");
    session.createProducer(branchQueue).send(prepared);
    session.getXAResource().end(xid, XAResource.TMSUCCESS);
    session.getXAResource().prepare(xid);
    killAndRestart();

    var client = client();
    client.send(queue, "the newest", ONCE, "id" + (count - 1));
    client.send(queue, "the oldest in the window", ONCE, "id" + (count - WINDOW));
    client.send(queue, "forgotten", ONCE, "id0");
    var consumer = client.consume(queue);
    expect(consumer, numbers(0, count));
    expect(consumer, "forgotten");

    Branches.xaSession(broker).getXAResource().commit(xid, false);
    client.send(branchQueue, "repeat", ONCE, "branch");
    expectOnly(client.consume(branchQueue), "prepared");
  }
}

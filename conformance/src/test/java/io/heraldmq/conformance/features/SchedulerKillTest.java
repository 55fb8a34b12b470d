package io.heraldmq.conformance.features;

import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_DELAY;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_PERIOD;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_REPEAT;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULER_ACTION;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Branches;
import jakarta.jms.JMSException;
import java.util.HashSet;
import java.util.Set;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SchedulerKillTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.inOwnJvm().attributes("schedulerSupport='true'");
  }

  @BeforeEach
  void removeEarlierJobs() throws JMSException {
    client().send(scheduler(), "", AMQ_SCHEDULER_ACTION, "REMOVEALL");
  }

  @Test
  void scheduledMessagesSurviveAKillWhateverTheirDeliveryMode() throws Exception {
    client().nonPersistent().send(queue, "in an hour", AMQ_SCHEDULED_DELAY, 3_600_000L);
    client().send(queue, "shortly", AMQ_SCHEDULED_DELAY, 2_000L);
    killAndRestart();

    expectOnly(client().consume(queue), "shortly");
    expect(scheduled(), "in an hour");
  }

  @Test
  @Tag("classic-fails")
  void aRepeatThatIsCutByAKillStillMakesItsExactNumber() throws Exception {
    var client = client(CLIENT_ACKNOWLEDGE);
    client.send(queue, "tick", AMQ_SCHEDULED_PERIOD, 20L, AMQ_SCHEDULED_REPEAT, 59);
    expect(client.consume(queue), "tick", "tick", "tick");
    killAndRestart();

    var consumer = client().consume(queue);
    Set<String> ids = new HashSet<>();
    for (int i = 0; i < 60; i++) {
      assertTrue(ids.add(next(consumer).getJMSMessageID()));
    }
    expectNothing(consumer);
  }

  @Test
  @Tag("classic-fails")
  void aScheduledSendInAPreparedBranchWaitsForTheOutcomeAcrossAKill() throws Exception {
    Xid committed = prepareScheduledSend("committed");
    Xid rolledBack = prepareScheduledSend("rolled back");
    killAndRestart();
    var consumer = client().consume(queue);
    expectNothing(consumer);

    var resource = Branches.xaSession(broker).getXAResource();
    resource.rollback(rolledBack);
    resource.commit(committed, false);
    expectOnly(consumer, "committed");
  }

  private Xid prepareScheduledSend(String text) throws Exception {
    var session = Branches.xaSession(broker);
    Xid xid = Branches.xid(text);
    session.getXAResource().start(xid, XAResource.TMNOFLAGS);
    var message = session.createTextMessage(text);
    message.setLongProperty(AMQ_SCHEDULED_DELAY, 100);
    session.createProducer(queue).send(message);
    session.getXAResource().end(xid, XAResource.TMSUCCESS);
    session.getXAResource().prepare(xid);
    return xid;
  }
}

package io.heraldmq.conformance.durability;

import static io.heraldmq.conformance.harness.Traffic.expectNumbered;
import static io.heraldmq.conformance.harness.Traffic.fill;
import static io.heraldmq.conformance.harness.Traffic.sendNumbered;
import static jakarta.jms.Session.SESSION_TRANSACTED;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.TransactionRolledBackException;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;

/** A failover: client whose broker is killed and comes back. */
class FailoverTest extends DurabilityScenarios {
  @Test
  void asynchronousSendsThatTheClientRepeatsAreStoredOnceAndInOrder() throws Exception {
    var session =
        session(failover("trackMessages=true&maxCacheSize=10000000&jms.useAsyncSend=true"));
    var producer = session.createProducer(queue);
    sendNumbered(session, producer, 0, 100, 100);
    // Some are stored for certain; of the next ones, any number may be.
    session().createBrowser(queue).getEnumeration().nextElement();
    sendNumbered(session, producer, 100, 500, 100);

    killAndRestart();
    sendNumbered(session, producer, 500, 600, 100);

    var consumer = session().createConsumer(queue);
    expectNumbered(consumer, 0, 600, 100);
    expectNothing(consumer);
  }

  @Test
  void aTransactedWorkerMovesEachJobExactlyOnce() throws Exception {
    var output = new ActiveMQQueue("results");
    fill(broker, queue, 300, (job, i) -> {});
    var worker =
        session(
            failover(
                "jms.redeliveryPolicy.initialRedeliveryDelay=0&jms.redeliveryPolicy.redeliveryDelay=0"),
            SESSION_TRANSACTED);
    var jobs = worker.createConsumer(queue);
    var results = worker.createProducer(output);

    int rollbacks = 0;
    boolean killed = false;
    for (String job = ""; !job.equals("299") && rollbacks < 5; ) {
      job = textOf(next(jobs));
      results.send(text(worker, job));
      if (job.equals("150") && !killed) {
        killed = true;
        killAndRestart();
      }
      try {
        worker.commit();
      } catch (TransactionRolledBackException interrupted) {
        rollbacks++;
      }
    }

    expectOnly(session().createConsumer(output), numbers(0, 300));
    expectNothing(jobs);
  }

  @Test
  void anOpenTransactionOfSendsCommitsWholeOnTheRestartedBroker() throws Exception {
    var session = session(failover("jms.alwaysSyncSend=true"), SESSION_TRANSACTED);
    var producer = session.createProducer(queue);
    producer.send(text(session, "committed"));
    session.commit();
    producer.send(text(session, "before"));

    killAndRestart();
    producer.send(text(session, "after"));
    session.commit();

    expectOnly(session().createConsumer(queue), "committed", "before", "after");
  }

  private Connection failover(String options) throws JMSException {
    return connectTo(
        "failover:(%s)?maxReconnectDelay=100&maxReconnectAttempts=600&%s"
            .formatted(broker.url(), options));
  }
}

package io.heraldmq.conformance.durability;

import static io.heraldmq.conformance.harness.Traffic.expectNumbered;
import static io.heraldmq.conformance.harness.Traffic.sendNumbered;
import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.Session.SESSION_TRANSACTED;

import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The disk bounds what a broker holds: each scenario stores three times its heap. */
@Tag("classic-fails")
class SmallHeapTest extends OwnBrokerScenarios {
  private static final int BODY_BYTES = 16 << 10;
  private static final int COUNT = 3 * (48 << 20) / BODY_BYTES;

  @BeforeEach
  void startBroker() throws Exception {
    broker.inOwnJvm("-Xmx48m").start();
  }

  @Test
  void aPersistentBacklogSurvivesAKill() throws Exception {
    try (var connection = broker.connect("jms.useAsyncSend=true")) {
      var session = session(connection);
      sendNumbered(session, session.createProducer(queue), 0, COUNT, BODY_BYTES);
    }

    broker.kill();
    broker.start();

    expectNumbered(session().createConsumer(queue), 0, COUNT, BODY_BYTES);
  }

  @Test
  void aNonPersistentBacklogSpills() throws Exception {
    var session = session();
    var producer = session.createProducer(queue);
    producer.setDeliveryMode(NON_PERSISTENT);

    sendNumbered(session, producer, 0, COUNT, BODY_BYTES);

    expectNumbered(session.createConsumer(queue), 0, COUNT, BODY_BYTES);
  }

  @Test
  void oneTransactionOfBothKindsCommits() throws Exception {
    var session = session(SESSION_TRANSACTED);
    var producer = session.createProducer(queue);

    sendNumbered(session, producer, 0, COUNT / 2, BODY_BYTES);
    producer.setDeliveryMode(NON_PERSISTENT);
    sendNumbered(session, producer, COUNT / 2, COUNT, BODY_BYTES);
    session.commit();

    expectNumbered(session().createConsumer(queue), 0, COUNT, BODY_BYTES);
  }
}

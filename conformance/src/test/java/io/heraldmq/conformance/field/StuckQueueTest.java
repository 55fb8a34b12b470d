package io.heraldmq.conformance.field;

import static io.heraldmq.conformance.harness.Traffic.fill;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import java.util.Collections;
import java.util.Enumeration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A message that somebody wants is reachable, however many others lie ahead of it. */
class StuckQueueTest extends SharedBrokerScenarios {
  @Test
  @Tag("classic-fails")
  void aSelectorFindsItsReplyBehindAbandonedOnes() throws Exception {
    fill(broker, queue, 3_000, (reply, i) -> reply.setJMSCorrelationID("request-" + i));

    expect(session().createConsumer(queue, "JMSCorrelationID = 'request-2999'"), "2999");
  }

  @Test
  @Tag("classic-fails")
  void aBusyGroupDoesNotHoldUpAnother() throws Exception {
    var busyWorker = session("jms.prefetchPolicy.all=10").createConsumer(queue);
    fill(broker, queue, 3_000, (order, i) -> order.setStringProperty("JMSXGroupID", "big"));
    expect(busyWorker, "0");

    var idleWorker = session("jms.prefetchPolicy.all=10").createConsumer(queue);
    fill(broker, queue, 1, (order, i) -> order.setStringProperty("JMSXGroupID", "small"));

    assertEquals("small", next(idleWorker).getStringProperty("JMSXGroupID"));
  }

  @Test
  void aBrowserSeesTheWholeQueue() throws Exception {
    fill(broker, queue, 3_000, (message, i) -> {});

    Enumeration<?> messages = session().createBrowser(queue).getEnumeration();

    assertEquals(3_000, Collections.list(messages).size());
  }
}

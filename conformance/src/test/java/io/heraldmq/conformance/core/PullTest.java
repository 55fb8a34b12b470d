package io.heraldmq.conformance.core;

import static io.heraldmq.conformance.harness.Traffic.expectNumbered;
import static io.heraldmq.conformance.harness.Traffic.outcomeOf;
import static io.heraldmq.conformance.harness.Traffic.sendNumbered;
import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.heraldmq.conformance.harness.Relay;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Consumers with prefetch 0, on a broker whose memory holds little of a backlog. */
class PullTest extends CoreScenarios {
  private static final String PULL = "jms.prefetchPolicy.all=0";
  private static final int BODY_BYTES = 4 << 10;

  @Override
  protected void configure() {
    broker.children(
        policies("<policyEntry queue='pulled.>' queuePrefetch='0'/>")
            + """
            <systemUsage><systemUsage>
              <memoryUsage><memoryUsage limit="1mb"/></memoryUsage>
            </systemUsage></systemUsage>
            """);
  }

  @ParameterizedTest
  @ValueSource(ints = {PERSISTENT, NON_PERSISTENT})
  @Tag("classic-fails")
  void aPullThatDoesNotWaitStillFindsItsMessageDeepInABacklogOnDisk(int mode) throws Exception {
    var session = session(PULL + "&jms.useAsyncSend=true");
    var producer = session.createProducer(queue);
    producer.setDeliveryMode(mode);
    sendNumbered(session, producer, 0, 2_000, BODY_BYTES);

    var picky = session.createConsumer(queue, "number = 700 OR number = 1999");
    assertEquals(700, picky.receiveNoWait().getIntProperty("number"));
    assertEquals(1_999, picky.receiveNoWait().getIntProperty("number"));
    assertNull(picky.receiveNoWait());

    var rest = session.createConsumer(queue);
    expectNumbered(rest, 0, 700, BODY_BYTES);
    expectNumbered(rest, 701, 1_999, BODY_BYTES);
    assertNull(rest.receiveNoWait());
  }

  @Test
  void aBrowserWithoutPrefetchSeesTheQueueAndItsEnd() throws Exception {
    send(queue, numbers(0, 3));

    assertEquals(List.of(numbers(0, 3)), browse(session(PULL), queue, null));
    expect(session().createConsumer(queue), numbers(0, 3));
  }

  @Test
  void aPolicyMakesAnOrdinaryConsumerPull() throws Exception {
    var pulled = new ActiveMQQueue("pulled." + name);
    send(pulled, "a", "b", "c");
    var first = session().createConsumer(pulled);
    var second = session().createConsumer(pulled);

    expect(second, "a");
    expect(first, "b");
    expect(second, "c");
  }

  @Test
  @Tag("classic-fails")
  void aPullIsAnsweredEvenIfItsConnectionWasCongested() throws Exception {
    try (var relay = new Relay(broker.port())) {
      var connection = connectTo(relay.url());
      var puller =
          session(connection)
              .createConsumer(session().createQueue(name + "?consumer.prefetchSize=0"));
      var session = session(connection);
      session.createConsumer(topic);
      var marker = session.createProducer(new ActiveMQQueue(name + ".marks"));
      relay.freeze();
      var publisher = session();
      sendNumbered(publisher, publisher.createProducer(topic), 0, 200, 100 << 10);

      var pull = new FutureTask<>(puller::receiveNoWait);
      var pulling = new Thread(pull);
      pulling.start();
      await("the pull is sent", () -> pulling.getState() == Thread.State.WAITING);
      // Once this arrives, the broker has seen the pull.
      marker.send(text(session, "mark"), NON_PERSISTENT, 4, 0);
      expect(publisher.createConsumer(marker.getDestination()), "mark");
      relay.thaw();

      assertNull(outcomeOf(pull));
    }
  }
}

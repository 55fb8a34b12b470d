package io.heraldmq.conformance.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Session;
import org.apache.activemq.advisory.AdvisorySupport;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The near broker dials the far one, and messages flow that way only. */
class OneWayTest extends NetworkScenarios {
  private final Broker near = near("near");
  private final Broker far = far("far");

  @BeforeAll
  void startBrokers() throws Exception {
    var filters =
        """
        <excludedDestinations>
          <queue physicalName="private.>"/><queue physicalName="*.secret"/>
        </excludedDestinations>
        <staticallyIncludedDestinations>
          <queue physicalName="pushed"/>
        </staticallyIncludedDestinations>
        """;
    far.connector("tcp", "wireFormat.maxFrameSize=100000")
        .children(policies("<policyEntry queue='pushed' advisoryForDelivery='true'/>"))
        .start();
    near.children(bridgeTo(far.url(), "", filters)).start();
  }

  @Test
  void aMessageCrossesTheBridgeWithItsHeadersAndProperties() throws Exception {
    Session session = at(near);
    var sent = session.createTextMessage("parcel");
    sent.setJMSCorrelationID("order-7");
    sent.setIntProperty("weight", 12);
    session.createProducer(queue).send(sent, DeliveryMode.PERSISTENT, 7, 600_000);

    var received = (ActiveMQMessage) next(consume(far, queue));
    assertEquals(sent.getJMSMessageID(), received.getJMSMessageID());
    assertEquals(sent.getJMSExpiration(), received.getJMSExpiration());
    assertEquals("order-7", received.getJMSCorrelationID());
    assertEquals(7, received.getJMSPriority());
    assertEquals(12, received.getObjectProperty("weight"));
    assertEquals(1, received.getBrokerPath().length);
    assertFalse(received.getJMSRedelivered());
  }

  @Test
  void messagesCrossOnlyWhileTheFarBrokerHasAConsumer() throws Exception {
    var demand = watchDemand(near, queue);
    send(at(near), queue, "one", "two", "three");
    var remote = consume(far, queue);
    expect(remote, "one", "two", "three");

    remote.close();
    awaitCount(demand, 0);
    send(at(near), queue, "stays here");
    expect(consume(near, queue), "stays here");
  }

  @Test
  void nothingFlowsAgainstTheDirectionOfTheBridge() throws Exception {
    var local = consume(near, queue);
    send(at(far), queue, "stays far");

    expectNothing(local);
    expect(consume(far, queue), "stays far");
  }

  @Test
  void severalFarSubscribersEachGetOneCopy() throws Exception {
    var first = consume(far, topic);
    var second = consume(far, topic);
    awaitDemand(near, topic, 1);
    send(at(near), topic, "morning", "evening");

    expect(first, "morning", "evening");
    expect(second, "morning", "evening");
  }

  @Test
  void anExcludedQueueStaysLocalWhileOthersCross() throws Exception {
    var excluded = new ActiveMQQueue("private." + name);
    consume(far, excluded);
    var ordinary = consume(far, queue);
    send(at(near), excluded, "secret");
    send(at(near), queue, "notice");

    expect(ordinary, "notice");
    expect(consume(near, excluded), "secret");
  }

  @Test
  void aStaticallyIncludedQueueCrossesWithoutAnyConsumer() throws Exception {
    var pushed = new ActiveMQQueue("pushed");
    var arrivals = consume(far, AdvisorySupport.getMessageDeliveredAdvisoryTopic(pushed));
    send(at(near), pushed, "unasked");

    var arrived = (ActiveMQMessage) ((ActiveMQMessage) next(arrivals)).getDataStructure();
    assertEquals(pushed, arrived.getDestination());
  }

  @Test
  void demandIsStillFollowedAfterMoreAdvisoriesThanOnePrefetch() throws Exception {
    Session busy = at(far);
    for (int i = 0; i < 600; i++) {
      busy.createConsumer(topic).close();
    }
    send(at(near), queue, "heard");

    expect(consume(far, queue), "heard");
  }

  @Test
  @Tag("classic-fails")
  void aMessageTooLargeForTheFarBrokerIsDeadLetteredAndTheRestGoOn() throws Exception {
    send(at(near), queue, "x".repeat(200_000), "small");

    expect(consume(far, queue), "small");
    var deadLetter = next(consume(near, new ActiveMQQueue("ActiveMQ.DLQ")));
    assertThat(deadLetter.getStringProperty("dlqDeliveryFailureCause")).contains("100000 bytes");
  }

  @Test
  @Tag("classic-fails")
  void aWildcardDoesNotCarryWhatIsExcluded() throws Exception {
    var secret = new ActiveMQQueue(name + ".secret");
    send(at(near), secret, "secret");
    send(at(near), new ActiveMQQueue(name + ".open"), "open");

    expect(consume(far, new ActiveMQQueue(name + ".>")), "open");
    expect(consume(near, secret), "secret");
  }

  @Test
  @Tag("classic-fails")
  void aMessageThatNoFarConsumerSelectsStaysHere() throws Exception {
    var picky = at(far).createConsumer(queue, "JMSPriority = 9");
    Session sender = at(near);
    send(sender, queue, "plain");
    sender
        .createProducer(queue)
        .send(sender.createTextMessage("urgent"), DeliveryMode.PERSISTENT, 9, 0);

    expect(picky, "urgent");
    expect(consume(near, queue), "plain");
  }

  @Test
  @Tag("classic-fails")
  void subscribersWhoseWildcardsOverlapEachGetOneCopy() throws Exception {
    var narrow = new ActiveMQTopic(name + ".a");
    var first = consume(far, narrow);
    awaitDemand(near, narrow, 1);
    var second = consume(far, new ActiveMQTopic(name + ".>"));
    // A wildcard is announced under its own name, so only a replay for this topic counts it.
    await(
        "both subscribers",
        () -> {
          try (var replay = watchDemand(near, narrow)) {
            return next(replay).getIntProperty("consumerCount") == 2;
          }
        });
    send(at(near), narrow, "one", "two");

    expectOnly(first, "one", "two");
    expect(second, "one", "two");
  }
}

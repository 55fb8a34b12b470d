package io.heraldmq.conformance.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.Session;
import java.util.List;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Three near brokers each dial one far hub. The bridge of "short" allows a single hop. */
class DuplexTest extends NetworkScenarios {
  private final Broker east = near("east");
  private final Broker west = near("west");
  private final Broker shortRange = near("short");
  private final Broker hub = far("hub");

  @BeforeAll
  void startBrokers() throws Exception {
    String excluded =
        "<excludedDestinations><queue physicalName='private.>'/></excludedDestinations>";
    // ActiveMQ needs this to send a stranded message back.
    hub.children(
            policies(
                """
        <policyEntry queue='>'><networkBridgeFilterFactory>
          <conditionalNetworkBridgeFilterFactory replayWhenNoConsumers='true'/>
        </networkBridgeFilterFactory></policyEntry>
        """))
        .start();
    east.children(bridgeTo(hub.url(), "duplex='true' networkTTL='3'", excluded)).start();
    west.children(bridgeTo(hub.url(), "duplex='true' networkTTL='3'", "")).start();
    shortRange.children(bridgeTo(hub.url(), "duplex='true' networkTTL='1'", "")).start();
  }

  @Test
  void aRequestGoesTwoHopsAndItsReplyComesBackToATemporaryQueue() throws Exception {
    Session requester = at(east);
    var replyTo = requester.createTemporaryQueue();
    var replies = requester.createConsumer(replyTo);
    awaitDemand(west, replyTo, 1);
    var request = requester.createTextMessage("ping");
    request.setJMSReplyTo(replyTo);
    requester.createProducer(queue).send(request);

    Session responder = at(west);
    send(responder, next(responder.createConsumer(queue)).getJMSReplyTo(), "pong");

    expect(replies, "pong");
  }

  @Test
  void aMessageTravelsAsManyHopsAsTheNetworkTtlAllows() throws Exception {
    var consumer = consume(west, queue);
    send(at(shortRange), queue, "out of range");
    send(at(east), queue, "in range");

    expectOnly(consumer, "in range");
    consumer.close();
    expect(consume(hub, queue), "out of range");
  }

  @Test
  void aTopicMessageReachesEachBrokerOnceAndNeverEchoesBack() throws Exception {
    var atWest = consume(west, topic);
    awaitDemand(east, topic, 1);
    var atHub = consume(hub, topic);
    var atEast = consume(east, topic);
    awaitDemand(hub, topic, 3);
    send(at(east), topic, "one", "two");

    for (var subscriber : List.of(atEast, atHub, atWest)) {
      expectOnly(subscriber, "one", "two");
    }
  }

  @Test
  void theDiallersExclusionsHoldInBothDirections() throws Exception {
    var excluded = new ActiveMQQueue("private." + name);
    consume(east, excluded);
    var ordinary = consume(east, queue);
    send(at(hub), excluded, "secret");
    send(at(hub), queue, "notice");

    expect(ordinary, "notice");
    expect(consume(hub, excluded), "secret");
  }

  @Test
  void demandIsStillFollowedAfterMoreAdvisoriesThanOnePrefetch() throws Exception {
    for (Broker each : List.of(hub, east)) {
      Session busy = at(each);
      for (int i = 0; i < 600; i++) {
        busy.createConsumer(topic).close();
      }
    }
    var back = new ActiveMQQueue(name + ".back");
    send(at(east), queue, "there");
    send(at(hub), back, "back");

    expect(consume(hub, queue), "there");
    expect(consume(east, back), "back");
  }

  @Test
  void aMessageFlowsBackWhenItsConsumerLeavesWithoutIt() throws Exception {
    var leaver = session(hub.connect(), Session.CLIENT_ACKNOWLEDGE);
    send(at(shortRange), queue, "one", "two");
    expect(leaver.createConsumer(queue), "one", "two");
    var demand = watchDemand(shortRange, queue);
    leaver.close();
    awaitCount(demand, 0);

    expect(consume(shortRange, queue), "one", "two");
  }

  @Test
  void aVirtualTopicFeedsAConsumerQueueOnAnotherBroker() throws Exception {
    var consumerQueue = new ActiveMQQueue("Consumer.a.VirtualTopic." + name);
    var consumer = consume(hub, consumerQueue);
    awaitDemand(east, consumerQueue, 1);
    send(at(east), new ActiveMQTopic("VirtualTopic." + name), "one", "two");

    expect(consumer, "one", "two");
  }

  @Test
  void theDialledBrokerAnnouncesABridgeCreatedByDuplex() throws Exception {
    var advisory = next(consume(hub, BRIDGES));

    assertTrue(advisory.getBooleanProperty("started"));
    assertTrue(advisory.getBooleanProperty("createdByDuplex"));
    assertThat(remoteNameIn(advisory)).isIn("east", "west", "short");
  }
}

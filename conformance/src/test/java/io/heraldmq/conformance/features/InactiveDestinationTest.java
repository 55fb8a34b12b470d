package io.heraldmq.conformance.features;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.DestinationInfo;
import org.apache.activemq.command.RemoveSubscriptionInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class InactiveDestinationTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker
        .attributes(
            """
            schedulePeriodForDestinationPurge="200" offlineDurableSubscriberTimeout="1000"
            offlineDurableSubscriberTaskSchedule="200"
            """)
        .children(
            policies(
                """
                <policyEntry queue="brief.>" gcInactiveDestinations="true"
                  inactiveTimeoutBeforeGC="800"/>
                """));
  }

  @Test
  void aQueueIsRemovedOnlyOnceItIsEmptyAndUnused() throws Exception {
    var client = client();
    var advisories = client.consume(topic("ActiveMQ.Advisory.Queue"));
    client.send(queue("brief.holding"), "still wanted");
    var consumer = client.consume(queue("brief.watched"));
    client.consume(queue("without.policy")).close();
    client.consume(queue("brief.idle")).close();

    assertEquals(queue("brief.idle"), nextRemoved(advisories));
    expectNothing(advisories);

    consumer.close();
    assertEquals(queue("brief.watched"), nextRemoved(advisories));
    expectOnly(client.consume(queue("brief.holding")), "still wanted");
  }

  @Test
  @Tag("classic-fails") // It sends no advisory of this.
  void aDurableSubscriptionIsRemovedOnceItHasBeenOfflineTooLong() throws Exception {
    var faithful = client("jms.clientID=faithful").subscribe(topic, "all");
    var fickle = client("jms.clientID=fickle");
    fickle.subscribe(topic, "all").close();
    var advisories = client().consume(topic("ActiveMQ.Advisory.Consumer.Topic." + name));
    client().send(topic, "missed");

    Object subject = null;
    for (int i = 0; i < 10 && !(subject instanceof RemoveSubscriptionInfo); i++) {
      subject = ((ActiveMQMessage) next(advisories)).getDataStructure();
    }
    assertEquals("fickle", ((RemoveSubscriptionInfo) subject).getClientId());
    var returned = fickle.subscribe(topic, "all");
    client().send(topic, "fresh");
    expect(returned, "fresh");
    expect(faithful, "missed", "fresh");
  }

  private static Destination nextRemoved(MessageConsumer advisories) throws JMSException {
    for (int skipped = 0; skipped < 100; skipped++) {
      var info = (DestinationInfo) ((ActiveMQMessage) next(advisories)).getDataStructure();
      if (info.isRemoveOperation()) {
        return info.getDestination();
      }
    }
    throw new AssertionError("No queue was removed");
  }
}

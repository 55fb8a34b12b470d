package io.heraldmq.conformance.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.network.BareBridge;
import java.util.Collections;
import org.apache.activemq.advisory.AdvisorySupport;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.BrokerSubscriptionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.ControlCommand;
import org.apache.activemq.command.IntegerResponse;
import org.apache.activemq.command.MessageAck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Any user may say that it is a broker, and gains nothing over other users by that. */
@Tag("classic-fails")
class PosingAsBridgeTest extends SecurityScenarios {
  @Override
  protected void configure() {
    String rights =
        """
        <authorizationEntry queue='>' read='staff' write='staff' admin='*'/>
        <authorizationEntry topic='>' read='staff' write='staff' admin='*'/>
        <authorizationEntry queue='orders' write='guests'/>
        <authorizationEntry topic='open.>' read='guests'/>
        <authorizationEntry topic='ActiveMQ.Advisory.>' read='*'/>
        """;
    String audit =
        """
        <destinationInterceptors><virtualDestinationInterceptor><virtualDestinations>
          <compositeQueue name='orders' forwardOnly='false'>
            <forwardTo><queue physicalName='audit'/></forwardTo>
          </compositeQueue>
        </virtualDestinations></virtualDestinationInterceptor></destinationInterceptors>
        """;
    broker
        .attributes("populateJMSXUserID='true'")
        .children(
            audit
                + plugins(users(user("clerk", "staff"), user("guest", "guests")), grants(rights)));
  }

  @Test
  void itsMessageNamesItsOwnUserAndCannotSkipAQueueThatItMayNotWrite() throws Exception {
    try (var guest = new BareBridge(broker, name, "guest")) {
      var order = guest.message(queue("orders"), "order");
      order.setUserID("clerk");
      order.setCluster(BareBridge.path("queue://audit"));
      guest.request(order);

      var audited = expect(login("clerk").createConsumer(queue("audit")), "order");
      assertEquals("guest", audited.getStringProperty("JMSXUserID"));
      assertTrue(guest.request(guest.message(queue, "forbidden")).isException());
    }
  }

  @Test
  void itCannotTakeATopicFromTheBrokerWhoseIdItClaims() throws Exception {
    var open = topic("open." + name);
    try (var guest = new BareBridge(broker, name + "-guest", "guest", "consumerTTL=2");
        var real = new BareBridge(broker, name, "clerk", "consumerTTL=2")) {
      guest.announce(guest.consumer(open, "beyond"));
      real.announce(real.consumer(open, "beyond"));
      send(login("clerk"), open, "for both");

      assertEquals("for both", real.next().getText());
    }
  }

  @Test
  void itCannotEndTheDurableSubscriptionsOfABridgeThatIsDown() throws Exception {
    try (var real = new BareBridge(broker, name, "clerk")) {
      ConsumerInfo durable = real.consumer(topic);
      durable.setSubscriptionName("all");
      real.announce(durable);
      real.logOut();
    }
    try (var guest = new BareBridge(broker, name, "guest")) {
      var none = new BrokerSubscriptionInfo();
      none.setSubscriptionInfos(new ConsumerInfo[0]);
      guest.request(none);
      guest.logOut();
    }
    try (var real = new BareBridge(broker, name, "clerk")) {
      send(login("clerk"), topic, "still wanted");

      assertEquals("still wanted", real.next().getText());
    }
  }

  @Test
  void aPathTooLongForAnAdvisoryIsIgnoredAndCostsNoWatcherItsConnection() throws Exception {
    var open = topic("open." + name);
    var watcher = login("clerk").createConsumer(AdvisorySupport.getConsumerAdvisoryTopic(open));
    try (var guest = new BareBridge(broker, name, "guest", "consumerTTL=-1")) {
      String[] endless = Collections.nCopies(Short.MAX_VALUE, "").toArray(String[]::new);
      guest.announce(guest.consumer(open, endless));
      guest.announce(guest.consumer(open));

      assertThat(consumerIn((ActiveMQMessage) next(watcher)).getBrokerPath()).hasSize(1);
    }
  }

  @Test
  void itCannotAcknowledgeForTheConsumerThatStandsInForIt() throws Exception {
    var watcher = login("clerk").createConsumer(AdvisorySupport.getConsumerAdvisoryTopic(queue));
    try (var bridge = new BareBridge(broker, name, "clerk")) {
      bridge.announce(bridge.consumer(queue));
      send(login("clerk"), queue, "numbered");
      var ack = new MessageAck(bridge.next(), MessageAck.INDIVIDUAL_ACK_TYPE, 1);
      ack.setConsumerId(consumerIn((ActiveMQMessage) next(watcher)).getConsumerId());

      assertThat(bridge.request(ack).isException()).isTrue();
    }
  }

  @Test
  void itsNumbersSayNothingOfAnotherUsersTransfers() throws Exception {
    try (var guest = new BareBridge(broker, name + "-guest", "guest");
        var real = new BareBridge(broker, name, "clerk")) {
      var forged = guest.message(queue("orders"), "order");
      forged.getProducerId().setConnectionId(name);
      forged.getMessageId().setBrokerSequenceId(7);
      assertFalse(guest.request(forged).isException());
      var question = new ControlCommand();
      question.setCommand("arrived 1 7 " + name);

      assertEquals(1, ((IntegerResponse) guest.request(question)).getResult());
      assertEquals(0, ((IntegerResponse) real.request(question)).getResult());
      expect(login("clerk").createConsumer(queue("audit")), "order");
    }
  }

  private static ConsumerInfo consumerIn(ActiveMQMessage advisory) {
    return (ConsumerInfo) advisory.getDataStructure();
  }
}

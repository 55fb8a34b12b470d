package io.heraldmq.conformance.badinput;

import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.DeliveryMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Test;

class SilenceTest extends BadInputScenarios {
  @Test
  void clientsThatConnectAndSayNothingHoldUpNobodyAndAreClosed() throws Exception {
    List<Offender> silent = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      silent.add(open());
    }
    logIn().close();
    for (Offender offender : silent) {
      assertTrue(offender.isClosedWithin(Duration.ofSeconds(60)));
    }
  }

  @Test
  void aConsumerThatMissesItsKeepAlivesIsClosedAndItsMessageReturns() throws Exception {
    var offer = Offender.plainOffer();
    offer.setMaxInactivityDuration(2000);
    offer.setMaxInactivityDurationInitalDelay(2000);
    Offender frozen = open().logIn(offer);
    frozen.take(queue);
    assertTrue(frozen.isClosedByBroker());
  }

  @Test
  void aSubscriberThatStopsReadingItsSocketDoesNotHoldUpTheTopic() throws Exception {
    var topic = new ActiveMQTopic(name);
    Offender stalled = logIn();
    stalled.confirm(stalled.consumer(topic));
    var consumer = bystander.createConsumer(topic);
    var producer = bystander.createProducer(topic);
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);

    // Together far more than the socket buffers between the broker and the stalled client hold.
    String padding = "x".repeat(50_000);
    for (int i = 0; i < 800; i++) {
      producer.send(bystander.createTextMessage(i + padding));
      assertTrue(next(consumer).getBody(String.class).equals(i + padding), "message " + i);
    }
  }
}

package io.heraldmq.conformance.features;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashSet;
import java.util.Set;
import org.apache.activemq.command.ActiveMQMessage;
import org.junit.jupiter.api.Test;

/** Composite destinations and virtual topics that need no configuration. */
class DefaultRoutingTest extends FeatureScenarios {
  @Test
  void oneSendToACompositeReachesEachQueueAndTopicInIt() throws Exception {
    var client = client();
    var subscriber = client.consume(topic(name + ".news"));
    client.send(queue("%1$s.a,%1$s.b,topic://%1$s.news".formatted(name)), "to all");

    expectOnly(client.consume(queue(name + ".a")), "to all");
    expectOnly(client.consume(queue(name + ".b")), "to all");
    expectOnly(subscriber, "to all");
  }

  @Test
  void oneConsumerOfACompositeDrainsEachQueueInIt() throws Exception {
    var client = client();
    client.send(queue(name + ".a"), "from a");
    client.send(queue(name + ".b"), "from b");

    var consumer = client.consume(queue("%1$s.a,%1$s.b".formatted(name)));
    expectInAnyOrder(consumer, "from a", "from b");
  }

  @Test
  void aVirtualTopicFeedsEachConsumerQueueAndItsOrdinarySubscribers() throws Exception {
    var virtual = topic("VirtualTopic." + name);
    var billing = queue("Consumer.billing.VirtualTopic." + name);
    var client = client();
    var billingConsumer = client.consume(billing);
    var shippingConsumer = client.consume(queue("Consumer.shipping.VirtualTopic." + name));
    var subscriber = client.consume(virtual);
    client.send(virtual, "paid");

    var copy = (ActiveMQMessage) next(billingConsumer);
    assertEquals("paid", textOf(copy));
    assertDestination(billing, copy.getJMSDestination());
    assertEquals(virtual, copy.getOriginalDestination());
    expectOnly(shippingConsumer, "paid");
    expectOnly(subscriber, "paid");
  }

  @Test
  void consumersOfOneConsumerQueueShareTheWork() throws Exception {
    var shared = queue("Consumer.notify.VirtualTopic." + name);
    var first = client().consume(shared);
    var second = client().consume(shared);
    var client = client();
    for (int i = 0; i < 10; i++) {
      client.send(topic("VirtualTopic." + name), "order " + i);
    }

    Set<String> handled = new HashSet<>();
    for (int i = 0; i < 5; i++) {
      handled.add(textOf(next(first)));
      handled.add(textOf(next(second)));
    }
    assertEquals(10, handled.size());
  }

  @Test
  void aConsumerQueueWithAWildcardCollectsFromEveryMatchingTopic() throws Exception {
    var all = queue("Consumer.audit.VirtualTopic." + name + ".>");
    var client = client();
    client.consume(all).close();
    var direct = client.consume(queue("Consumer.sales.VirtualTopic." + name + ".*"));
    client.send(topic("VirtualTopic." + name + ".eu"), "europe");
    client.send(topic("VirtualTopic." + name + ".us.west"), "west");
    client.send(topic("VirtualTopic.other"), "unrelated");

    expectOnly(client.consume(all), "europe", "west");
    expectOnly(direct, "europe");
  }

  @Test
  void overlappingWildcardConsumerQueuesEachGetAMessageOnce() throws Exception {
    var client = client();
    var wide = client.consume(queue("Consumer.audit.VirtualTopic." + name + ".>"));
    var narrow = client.consume(queue("Consumer.audit.VirtualTopic." + name + ".eu.*"));
    send(topic("VirtualTopic." + name + ".eu.fr"), numbers(0, 4));

    expectOnly(wide, numbers(0, 4));
    expectOnly(narrow, numbers(0, 4));
  }

  @Test
  void aWildcardConsumerAlsoGetsWhatWaitedInTheQueuesThatItMatches() throws Exception {
    var client = client();
    client.consume(queue("Consumer.audit.VirtualTopic." + name + ".eu")).close();
    send(topic("VirtualTopic." + name + ".eu"), "earlier");
    var wide = client.consume(queue("Consumer.audit.VirtualTopic." + name + ".>"));

    expectOnly(wide, "earlier");
  }
}

package io.heraldmq.conformance.features;

import io.heraldmq.conformance.harness.Broker;
import io.heraldmq.conformance.harness.Client;
import jakarta.jms.Session;
import org.junit.jupiter.api.Test;

class MirroredQueueTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.attributes("useMirroredQueues=\"true\"");
  }

  @Test
  void aMirrorTopicShowsAQueuesTrafficWithoutTakingIt() throws Exception {
    var client = client();
    var mirror = client.consume(topic("VirtualTopic.Mirror." + name));
    client.send(queue, "one");
    client.send(queue, "two");

    expectOnly(mirror, "one", "two");
    expectOnly(client.consume(queue), "one", "two");
  }

  @Test
  void theMirrorsNameCanBeConfigured() throws Exception {
    var interceptor =
        """
        <destinationInterceptors>
          <mirroredQueue copyMessage="true" prefix="" postfix=".tap"/>
        </destinationInterceptors>
        """;
    try (var tapped = new Broker()) {
      tapped.children(interceptor).start();
      var client = new Client(tapped.connect(Client.WAITS), Session.AUTO_ACKNOWLEDGE);
      var mirror = client.consume(topic("orders.tap"));
      client.send(queue("orders"), "order");

      expectOnly(mirror, "order");
      expectOnly(client.consume(queue("orders")), "order");
    }
  }

  @Test
  void aMirrorIsAVirtualTopicWhoseQueuesAreNotMirroredAgain() throws Exception {
    var client = client();
    var audit = client.consume(queue("Consumer.audit.VirtualTopic.Mirror." + name));
    client.send(queue, "order");

    expectOnly(audit, "order");
  }
}

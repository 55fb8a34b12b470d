package io.heraldmq.conformance.features;

import java.util.List;
import org.junit.jupiter.api.Test;

class DiscardingPluginTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.children(
        """
        <plugins><discardingDLQBrokerPlugin dropAll="false" dropOnly="noise.* chatter"/></plugins>
        """);
  }

  @Test
  void onlyTheDeadLettersOfTheNamedDestinationsAreDropped() throws Exception {
    for (String source : List.of("noise.east", "chatter", "chatter.vital")) {
      client().send(queue(source), "from " + source);
      reject(queue(source));
    }

    expectOnly(client().consume(queue("ActiveMQ.DLQ")), "from chatter.vital");
    expectNothing(client().consume(queue("noise.east,chatter")));
  }
}

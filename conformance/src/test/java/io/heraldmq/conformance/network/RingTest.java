package io.heraldmq.conformance.network;

import io.heraldmq.conformance.harness.Broker;
import org.junit.jupiter.api.Test;

class RingTest extends NetworkScenarios {
  @Test
  void aMessageGoesRoundARingOnceThoughItsTtlWouldAllowMore() throws Exception {
    Broker first = near("first");
    Broker second = far("second");
    Broker third = near("third");
    first.children(bridgeTo(second.url(), "networkTTL='9'", "")).start();
    second.children(bridgeTo(third.url(), "networkTTL='9'", "")).start();
    third.children(bridgeTo(first.url(), "networkTTL='9'", "")).start();
    var atThird = consume(third, topic);
    awaitDemand(first, topic, 1);
    var atFirst = consume(first, topic);
    awaitDemand(third, topic, 2);

    send(at(first), topic, "one", "two");

    expectOnly(atThird, "one", "two");
    expectOnly(atFirst, "one", "two");
  }
}

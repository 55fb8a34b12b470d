package io.heraldmq.conformance.network;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Broker;
import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.Session;
import java.util.List;
import org.apache.activemq.advisory.AdvisorySupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A bridge between two Heralds breaks with messages on it. */
@Tag("classic-fails")
class ExactlyOnceTest extends NetworkScenarios {
  private static final int BATCH = 500;
  private static final String PUSH =
      "<staticallyIncludedDestinations><queue physicalName='%s'/></staticallyIncludedDestinations>";

  @Test
  void aKillOfEitherSideLosesAndRepeatsNothingAndKeepsTheOrder() throws Exception {
    Broker from = near("from").inOwnJvm();
    Broker to = near("to").inOwnJvm();
    to.children(policies("<policyEntry queue='>' advisoryForDelivery='true'/>")).start();
    int count = 0;
    try (var relay = new Relay(to.port())) {
      from.children(bridgeTo(relay.url(), "prefetchSize='100'", PUSH.formatted(name))).start();
      for (Broker victim : List.of(from, to)) {
        // First with the confirmations lost for certain, then at whatever point the flow has
        // reached.
        for (boolean silently : List.of(true, false)) {
          awaitDemand(from, queue, 1);
          await("all have crossed", () -> isEmpty(from));
          var arrivals = consume(to, AdvisorySupport.getMessageDeliveredAdvisoryTopic(queue));
          if (silently) {
            relay.loseReplies();
          }
          Session batch = session(from.connect(), Session.SESSION_TRANSACTED);
          send(batch, queue, numbers(count, count + BATCH));
          batch.commit();
          count += BATCH;
          next(arrivals);
          victim.kill();
          relay.cut();
          victim.start();
        }
      }
      expectOnly(consume(to, queue), numbers(0, count));
      await("none is left", () -> isEmpty(from));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void messagesInDoubtGoToNobodyElseUntilTheirFateIsKnown(boolean arrived) throws Exception {
    Broker from = near("from");
    Broker to = near("to");
    to.start();
    try (var relay = new Relay(to.port())) {
      from.children(bridgeTo(relay.url(), "", "")).start();
      var remote = consume(to, queue);
      awaitDemand(from, queue, 1);
      if (arrived) {
        relay.loseReplies();
      } else {
        relay.loseRequests();
      }
      send(at(from), queue, "one", "two");
      if (arrived) {
        expect(remote, "one", "two");
      }
      to.disconnectAll();
      to.stop();
      from.disconnectAll();
      from.stop();
      from.start();
      var local = consume(from, queue);
      expectNothing(local);

      to.start();
      if (arrived) {
        await("they are removed", () -> isEmpty(from));
        assertNull(local.receiveNoWait());
      } else {
        assertFalse(expect(local, "one", "two").getJMSRedelivered());
      }
    }
  }

  @Test
  void messagesInDoubtGoOnAsRedeliveredIfTheBridgeStaysDown() throws Exception {
    Broker from = near("from");
    Broker to = near("to");
    to.start();
    try (var relay = new Relay(to.port())) {
      from.children(bridgeTo(relay.url(), "inDoubtTimeout='200'", PUSH.formatted(name))).start();
      var remote = consume(to, queue);
      awaitDemand(from, queue, 2);
      relay.loseReplies();
      send(at(from), queue, "perhaps twice");
      expect(remote, "perhaps twice");
    }

    assertTrue(expect(consume(from, queue), "perhaps twice").getJMSRedelivered());
  }

  private boolean isEmpty(Broker where) throws Exception {
    try (var connection = where.connect()) {
      return !session(connection).createBrowser(queue).getEnumeration().hasMoreElements();
    }
  }
}

package io.heraldmq.conformance.core;

import static jakarta.jms.DeliveryMode.PERSISTENT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.Exit;
import org.junit.jupiter.api.Test;

/** {@code herald send} and {@code herald receive}, with a stock client at the other end. */
class CommandLineTest extends CoreScenarios {
  @Test
  void whatIsSentReachesAnApplication() throws Exception {
    assertEquals(new Exit(0, ""), broker.herald("send", "--url", broker.url(), name, "hello"));

    assertEquals(PERSISTENT, expect(session().createConsumer(queue), "hello").getJMSDeliveryMode());
  }

  @Test
  void receivePrintsOneMessageAndLeavesTheNextUntouched() throws Exception {
    send(queue, "é日😀", "next");

    assertEquals(new Exit(0, "é日😀\n"), broker.herald("receive", "--url", broker.url(), name));

    expectDelivery(session().createConsumer(queue), "next", 1);
  }

  @Test
  void receiveFromAnEmptyQueueFailsWithOneLine() throws Exception {
    assertEquals(
        new Exit(1, "herald: no message on " + name + " within 0 s\n"),
        broker.herald("receive", "--url", broker.url(), "--timeout", "0", name));
  }
}

package io.heraldmq.conformance.features;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Broker;
import io.heraldmq.conformance.harness.Client;
import io.heraldmq.conformance.harness.Traffic;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class FlowControlTest extends FeatureScenarios {
  private static final String BULK = "x".repeat(8_000);
  private static final int PLENTY = 60;
  private static final String POLICIES =
      policies(
          """
          <policyEntry queue="small.>" memoryLimit="64kb" producerFlowControl="true">
            <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
          </policyEntry>
          <policyEntry queue="spooled.>" memoryLimit="64kb" producerFlowControl="false"/>
          """);

  @Override
  protected void configure() {
    broker.children(POLICIES);
  }

  @Test
  void aProducerWaitsAtAFullQueueUntilAConsumerMakesRoom() throws Exception {
    var producer = client().nonPersistent();
    var sending =
        Traffic.inBackground(
            () -> {
              for (int i = 0; i < PLENTY; i++) {
                producer.send(queue("small." + name), BULK, "number", i);
              }
              return null;
            });
    assertThrows(TimeoutException.class, () -> sending.get(1_500, MILLISECONDS));

    var bystander = client();
    bystander.send(queue, "other queues still flow");
    expect(bystander.consume(queue), "other queues still flow");

    expectNumbers(client(), "small." + name, PLENTY);
    Traffic.outcomeOf(sending);
  }

  @Test
  void withoutFlowControlABacklogMayOutgrowTheMemoryLimit() throws Exception {
    var client = client().nonPersistent();
    for (int i = 0; i < PLENTY; i++) {
      client.send(queue("spooled." + name), BULK, "number", i);
    }

    expectNumbers(client, "spooled." + name, PLENTY);
  }

  @Test
  void sendFailIfNoSpaceRefusesAtOnceAndLosesNothingThatItAccepted() throws Exception {
    try (var strict = brokerWithUsage("sendFailIfNoSpace=\"true\"")) {
      var client =
          new Client(strict.connect(Client.WAITS), Session.AUTO_ACKNOWLEDGE).nonPersistent();
      int accepted = sendUntilRefused(client);

      expectNumbers(client, "small.orders", accepted);
      client.send(queue("small.orders"), "there is room again");
    }
  }

  @Test
  void sendFailIfNoSpaceAfterTimeoutWaitsBeforeItRefuses() throws Exception {
    try (var patient = brokerWithUsage("sendFailIfNoSpaceAfterTimeout=\"1500\"")) {
      var client =
          new Client(patient.connect(Client.WAITS), Session.AUTO_ACKNOWLEDGE).nonPersistent();
      sendUntilRefused(client);

      long start = System.currentTimeMillis();
      assertThrows(
          ResourceAllocationException.class, () -> client.send(queue("small.orders"), BULK));
      assertTrue(System.currentTimeMillis() - start >= 1_200);
    }
  }

  private static Broker brokerWithUsage(String attribute) throws Exception {
    var limited = new Broker();
    limited
        .children(POLICIES + "<systemUsage><systemUsage %s/></systemUsage>".formatted(attribute))
        .start();
    return limited;
  }

  private static int sendUntilRefused(Client client) throws JMSException {
    for (int accepted = 0; accepted < PLENTY; accepted++) {
      try {
        client.send(queue("small.orders"), BULK, "number", accepted);
      } catch (ResourceAllocationException full) {
        assertTrue(accepted > 0);
        return accepted;
      }
    }
    throw new AssertionError("The queue never filled");
  }

  private static void expectNumbers(Client client, String queueName, int count)
      throws JMSException {
    var consumer = client.consume(queue(queueName));
    for (int i = 0; i < count; i++) {
      assertEquals(i, next(consumer).getIntProperty("number"));
    }
    expectNothing(consumer);
  }
}

package io.heraldmq.conformance.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Session;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ExceptionResponse;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What cannot cross a bridge holds up nothing else. */
@Tag("classic-fails")
class HoldUpTest extends NetworkScenarios {
  private final Broker from = near("from");
  private final Broker to = near("to");

  @BeforeAll
  void startBrokers() throws Exception {
    String small =
        "<policyEntry queue='*.full' memoryLimit='10kb'><pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy></policyEntry>";
    to.connector("tcp", "wireFormat.maxFrameSize=120000").children(policies(small)).start();
    String push =
        "<staticallyIncludedDestinations><queue physicalName='pushed.>'/></staticallyIncludedDestinations>";
    from.children(bridgeTo(to.url(), "prefetchSize='100' messageTTL='-1'", push)).start();
  }

  @Test
  void aFullQueueHoldsUpNoOtherOfTheSameWildcardAndLaterGetsEverythingInOrder() throws Exception {
    var full = new ActiveMQQueue("pushed.full");
    var free = new ActiveMQQueue("pushed." + name);
    Session sender = session(from.connect("jms.alwaysSyncSend=true"));
    var producer = sender.createProducer(full);
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    for (String number : numbers(0, 120)) {
      var message = text(sender, number);
      message.setStringProperty("padding", "x".repeat(60_000));
      producer.send(message);
    }
    send(sender, free, "passes");

    expect(consume(to, free), "passes");
    expect(consume(to, full), numbers(0, 120));
  }

  @Test
  void messagesThatAllNameOneProducerWaitOnlyForTheirOwnDestination() throws Exception {
    try (var bridge = new BareBridge(to, name, null)) {
      for (int i = 0; i < 5; i++) {
        bridge.post(bridge.message(new ActiveMQQueue(name + ".full"), "x".repeat(20_000)));
      }
      bridge.post(bridge.message(queue, "passes"));

      expect(consume(to, queue), "passes");
    }
  }

  @Test
  void aRefusedQueueHoldsUpNoOtherOfTheSameWildcardAndIsTriedAgain() throws Exception {
    String push = "staticallyIncludedDestinations=queue://" + name + ".>";
    try (var bridge = new BareBridge(to, name, null, push, "prefetchSize=1")) {
      send(at(to), new ActiveMQQueue(name + ".a"), "refused");
      var refusal = new ExceptionResponse(new SecurityException("not yet"));
      refusal.setCorrelationId(bridge.next().getCommandId());
      bridge.post(refusal);
      send(at(to), new ActiveMQQueue(name + ".b"), "passes");

      assertThat(new String[] {bridge.next().getText(), bridge.next().getText()})
          .containsExactlyInAnyOrder("passes", "refused");
    }
  }

  @Test
  void aMessageWhoseHeadersMakeItsFrameTooLargeBecomesADeadLetter() throws Exception {
    var pushed = new ActiveMQQueue("pushed." + name);
    Session sender = at(from);
    var large = text(sender, "x".repeat(100_000));
    large.setJMSReplyTo(new ActiveMQQueue("r".repeat(30_000)));
    sender.createProducer(pushed).send(large);
    send(sender, pushed, "passes");

    expect(consume(to, pushed), "passes");
    assertEquals(
        large.getJMSMessageID(),
        next(consume(from, new ActiveMQQueue("ActiveMQ.DLQ"))).getJMSMessageID());
  }

  @Test
  void aNearerBridgeThatWillNeverTakeAStrandedMessageDoesNotKeepItFromFlowingBack()
      throws Exception {
    String push = "staticallyIncludedDestinations=queue://" + name;
    try (var unused = new BareBridge(to, name + "-pushing", null, push);
        var origin = new BareBridge(to, name, null, "consumerTTL=2")) {
      ActiveMQTextMessage stranded = origin.message(queue, "stranded");
      stranded.setBrokerPath(BareBridge.path(name));
      origin.request(stranded);
      origin.announce(origin.consumer(queue, "beyond"));

      assertEquals("stranded", origin.next().getText());
    }
  }
}

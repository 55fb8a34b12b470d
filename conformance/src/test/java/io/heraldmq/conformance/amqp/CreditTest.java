package io.heraldmq.conformance.amqp;

import static io.heraldmq.conformance.amqp.FrameClient.WIDE_WINDOW;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Session;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.DeliveryAnnotations;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class CreditTest extends AmqpScenarios {
  @Test
  void aReceiverGetsNoMoreThanItsCreditHoweverManyItSettles() throws Exception {
    fillQueue("a", "b", "c");
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachReceiver(0, name);
      client.flow(0, 2, WIDE_WINDOW);
      assertEquals(List.of("a", "b"), List.of(textIn(client), textIn(client)));
      client.settle(0, 1, Accepted.getInstance());
      expect(consumer(amqp()), "c");
    }
  }

  @Test
  @Tag("classic-fails")
  void aRejectionInATransactionCountsOnlyOnCommit() throws Exception {
    fillQueue("doubtful");
    try (FrameClient client = frames(FrameClient.WIDE_WINDOW)) {
      client.send(
          FrameClient.attach(0, Role.SENDER, null, null)
              .setTarget(new Coordinator())
              .setInitialDeliveryCount(0));
      client.await(Flow.class);
      client.attachReceiver(1, name);
      client.flow(1, 1, FrameClient.WIDE_WINDOW);
      for (int delivery = 0; delivery < 2; delivery++) {
        client.receiveMessage();
        Binary id = ((Declared) client.sendMessage(0, new AmqpValue<>(new Declare()))).getTxnId();
        client.settle(
            delivery, delivery, new TransactionalState().setTxnId(id).setOutcome(new Rejected()));
        client.sendMessage(0, new AmqpValue<>(new Discharge().setTxnId(id).setFail(delivery == 0)));
        client.flow(1, 2, FrameClient.WIDE_WINDOW);
      }
    }

    Session session = openWire();
    expect(
        session.createConsumer(session.createQueue("ActiveMQ.DLQ"), "scenario = '" + name + "'"),
        "doubtful");
  }

  @Test
  void aDrainDeliversWhatThereIsAndUsesUpTheRest() throws Exception {
    fillQueue("a");
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachReceiver(0, name);
      client.send(
          client
              .flow(WIDE_WINDOW)
              .setHandle(0)
              .setDeliveryCount(0)
              .setLinkCredit(5)
              .setDrain(true));
      assertEquals("a", textIn(client));
      Flow drained = client.await(Flow.class);
      assertEquals(List.of(5L, 0L), List.of(drained.getDeliveryCount(), drained.getLinkCredit()));
      fillQueue("b");
      expect(consumer(amqp()), "b");
    }
  }

  @Test
  void theLargestCreditIsCredit() throws Exception {
    fillQueue("a");
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachReceiver(0, name);
      client.flow(0, 0xFFFF_FFFFL, WIDE_WINDOW);
      assertEquals("a", textIn(client));
    }
  }

  @Test
  void twoLinksGetEverythingInOrderThroughAWindowOfOneFrame() throws Exception {
    String[] texts = Arrays.stream(numbers(0, 20)).map(n -> n.repeat(1_500)).toArray(String[]::new);
    fillQueue(texts);
    Session session = amqp();
    send(session, session.createQueue(name + ".other"), texts);
    try (FrameClient client = frames(1)) {
      client.attachReceiver(0, name);
      client.attachReceiver(1, name + ".other");
      client.flow(0, texts.length, 0);
      client.flow(1, texts.length, 0);
      var parts = List.of(new ByteArrayOutputStream(), new ByteArrayOutputStream());
      var received = List.of(new ArrayList<String>(), new ArrayList<String>());
      while (received.get(0).size() + received.get(1).size() < 2 * texts.length) {
        // Always by the first link's flow, which must serve the second as well.
        client.flow(0, texts.length, 1);
        Transfer transfer = client.await(Transfer.class);
        var part = parts.get((int) transfer.getHandle());
        part.writeBytes(client.payload());
        if (!transfer.getMore()) {
          received.get((int) transfer.getHandle()).add(textIn(part.toByteArray()));
          part.reset();
        }
      }
      assertEquals(List.of(List.of(texts), List.of(texts)), received);
    }
  }

  @Test
  void aFailureRaisesTheDeliveryCountAndUndeliverableHereDeadLetters() throws Exception {
    fillQueue("a");
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachReceiver(0, name);
      client.flow(0, 10, WIDE_WINDOW);
      List<Long> counts = new ArrayList<>();
      for (var outcome :
          List.of(
              new Modified(false, false), new Modified(true, false), new Modified(true, true))) {
        counts.add(
            ((Header) FrameClient.decode(client.receiveMessage()).get(0)).getDeliveryCount());
        client.settle(counts.size() - 1, counts.size() - 1, outcome);
      }
      assertEquals(List.of(0L, 0L, 1L), counts);
      client.attachReceiver(1, "ActiveMQ.DLQ");
      client.flow(1, 1, WIDE_WINDOW);
      var notes = (DeliveryAnnotations) FrameClient.decode(client.receiveMessage()).get(1);
      assertEquals(
          "queue://" + name, notes.getValue().get(Symbol.valueOf("x-opt-original-destination")));
    }
  }

  @Test
  void anOutcomeThatIsNotSettledIsSettledByTheBroker() throws Exception {
    fillQueue("a", "b");
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachReceiver(0, name);
      client.flow(0, 1, WIDE_WINDOW);
      client.receiveMessage();
      client.send(
          new Disposition().setRole(Role.RECEIVER).setFirst(0).setState(Accepted.getInstance()));
      assertTrue(client.await(Disposition.class).getSettled());
      client.send(new End());
      client.await(End.class);
    }
    expect(consumer(amqp()), "b");
  }

  @Test
  void whatALinkLeavesUnsettledHasItsDefaultOutcome() throws Exception {
    fillQueue("a");
    try (FrameClient client = frames(WIDE_WINDOW)) {
      List<Long> counts = new ArrayList<>();
      for (int handle = 0; handle < 3; handle++) {
        var attach = FrameClient.attach(handle, Role.RECEIVER, name, null);
        attach.getSource().setDefaultOutcome(handle == 0 ? Released.getInstance() : null);
        client.send(attach);
        client.flow(handle, 1, WIDE_WINDOW);
        counts.add(
            ((Header) FrameClient.decode(client.receiveMessage()).get(0)).getDeliveryCount());
        client.send(new Detach().setHandle(handle).setClosed(true));
        client.await(Detach.class);
      }
      assertEquals(List.of(0L, 0L, 1L), counts);
      client.send(new Close());
      assertNull(client.await(Close.class).getError());
    }
  }

  @Test
  void anAbortedMessageIsNotDelivered() throws Exception {
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachSender(0, name);
      client.send(client.transfer(0).setMore(true), new AmqpValue<>("half"));
      client.send(new Transfer().setHandle(0).setAborted(true));
      client.sendMessage(0, new AmqpValue<>("whole"));
    }
    expect(consumer(amqp()), "whole");
  }

  @Test
  void presettledMessagesKeepFlowingPastTheFirstCredit() throws Exception {
    Session session = connect("jms.presettlePolicy.presettleAll=true").createSession();
    var consumer = consumer(session);
    send(session, queue(session), numbers(0, 2_500));
    expect(consumer, numbers(0, 2_500));
    consumer.close();
    fillQueue("last");
    expect(consumer(amqp()), "last");
  }

  private static String textIn(FrameClient client) throws IOException {
    return textIn(client.receiveMessage());
  }

  private static String textIn(byte[] message) {
    List<Object> sections = FrameClient.decode(message);
    return (String) ((AmqpValue<?>) sections.get(sections.size() - 1)).getValue();
  }
}

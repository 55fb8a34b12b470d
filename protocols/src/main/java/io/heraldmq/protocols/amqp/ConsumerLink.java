package io.heraldmq.protocols.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Ack;
import io.heraldmq.engine.Client;
import io.heraldmq.engine.Delivery;
import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.TransactionId;
import java.io.IOException;
import java.util.ArrayDeque;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.engine.impl.ProtonDeliveryTagGenerator;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A link on which the client receives. Its credit and outcomes go straight to the broker. */
final class ConsumerLink extends BrokerLink {
  /** A delivery that was already on its way when the session's window filled. */
  private record Held(Ack.Ref ref, ProtonBuffer rest, int bytes) {}

  private final Sender sender;
  private final ConsumerId id;
  private final ArrayDeque<Held> held = new ArrayDeque<>(0);
  private final Receipt failOnRefusal;
  private @Nullable ConsumerDetails consumer;
  private Outcome defaultOutcome = new Modified(true, false);
  private long takenCount;

  /** The broker may stop tracking a plain subscriber's deliveries, but the protocol cannot. */
  private int bytesPerUnsettled;

  private long unsettledBytes;

  private long lastSentId;

  ConsumerLink(SessionLinks session, Sender sender) {
    super(session, sender);
    this.sender = sender;
    id = new ConsumerId(requests.connectionId(), session.number, requests.newNumber());
    failOnRefusal =
        requests.receipt(Receipt.Wish.NONE, refusal -> fail(Errors.of(requireNonNull(refusal))));
  }

  @Override
  void open() throws Refusal {
    Source source = sender.getRemoteSource();
    if (source == null) {
      source = Sources.ofSubscription(sender, requests.client);
    } else if (source.isDynamic()) {
      source.setAddress(createTemporary(source.getCapabilities()).toString());
    }
    String clientId = requests.client.details().clientId();
    ConsumerDetails details = Sources.accept(source, sender.getName(), id, clientId);
    requests.attempt(() -> requests.client.addConsumer(details));
    consumer = details;
    requests.wire.register(id, this);
    defaultOutcome = requireNonNullElse(source.getDefaultOutcome(), defaultOutcome);
    boolean presettled = sender.getRemoteSenderSettleMode() == SenderSettleMode.SETTLED;
    sender
        .setSource(source.setDefaultOutcome(defaultOutcome))
        .setTarget(sender.getRemoteTarget() instanceof Target target ? target : new Target())
        .setSenderSettleMode(presettled ? SenderSettleMode.SETTLED : SenderSettleMode.UNSETTLED)
        .setReceiverSettleMode(sender.getRemoteReceiverSettleMode())
        .setDeliveryTagGenerator(ProtonDeliveryTagGenerator.BUILTIN.SEQUENTIAL.createGenerator())
        .deliveryStateUpdatedHandler(this::onDisposition);
    if (!Sources.isDurable(details)) {
      boolean onTopic = details.destination().parts().stream().anyMatch(Destination::isTopic);
      bytesPerUnsettled = onTopic && !presettled ? Requests.DELIVERY_BYTES : 0;
      sender.open();
      return;
    }
    // The answer promises that the subscription is on disk, and nothing may overtake it.
    requests.wire.hold();
    requests.whenDurable(
        refusal -> {
          sender.open();
          requests.wire.resume();
        });
  }

  /** To detach leaves a durable subscription, and to close removes it. */
  @Override
  void onClosed() {
    if (consumer == null || !Sources.isDurable(consumer) || !sender.isLocallyOpen()) {
      super.onClosed();
      return;
    }
    String name = requireNonNull(consumer.subscriptionName());
    Client client = requests.client;
    requests.perform(
        requests.receipt(
            Receipt.Wish.REPLY,
            refusal -> sender.setCondition(refusal == null ? null : Errors.of(refusal)).close()),
        consumer.clientId() == null
            ? () -> client.unsubscribeGlobal(name)
            : () -> client.unsubscribe(name));
  }

  @Override
  void release() {
    requests.wire.unregister(id);
    held.forEach(delivery -> requests.countHeld(-delivery.bytes()));
    held.clear();
    countUnsettled(-unsettledBytes);
    long lastSeen = Outcomes.typeOf(defaultOutcome) == Ack.Type.RELEASED ? 0 : lastSentId;
    requests.perform(() -> requests.client.removeConsumer(id, lastSeen));
  }

  @Override
  void forgetDeliveries() {
    if (sender.current() != null) {
      sender.current().abort();
    }
    sender.unsettled().forEach(OutgoingDelivery::settle);
  }

  void onFlow() {
    if (!sendHeld()) {
      session.onWindowFull();
    }
    passOnCredit();
  }

  void passOnCredit() {
    if (hasEnded()) {
      return;
    }
    int free = session.isWindowFull() ? 0 : Math.max(0, sender.getCredit() - held.size());
    long upTo = takenCount + free;
    boolean drain = sender.isDraining();
    requests.perform(() -> requests.client.setCredit(id, upTo, drain));
  }

  void onDrained() {
    if (held.isEmpty() && sender.getCredit() > 0) {
      sender.drained();
      passOnCredit();
    }
  }

  void deliver(Delivery delivery) {
    takenCount++;
    var ref = new Ack.Ref(delivery.id(), delivery.message().id());
    if (sender.getCredit() <= 0 && held.isEmpty() && !delivery.consumer().browser()) {
      // The client took its credit back meanwhile.
      acknowledge(ref, Ack.Type.RELEASED, null, null, failOnRefusal);
      return;
    }
    ProtonBuffer encoded;
    try {
      encoded = Departures.write(requests.codec, delivery);
    } catch (IOException e) {
      String cause = "It cannot be written as AMQP: " + e.getMessage();
      acknowledge(ref, Ack.Type.POISON, null, cause, failOnRefusal);
      passOnCredit();
      return;
    }
    int bytes = encoded.getReadableBytes();
    UnsignedLong most = sender.getRemoteMaxMessageSize();
    if (most != null && most.longValue() > 0 && bytes > most.longValue()) {
      fail(Errors.of(LinkError.MESSAGE_SIZE_EXCEEDED, "The next message has " + bytes + " bytes"));
    } else if (!held.isEmpty() || !send(ref, encoded)) {
      held.add(new Held(ref, encoded, bytes));
      requests.countHeld(bytes);
      if (sender.getCredit() > 0) {
        session.onWindowFull();
      }
    }
  }

  /** False if something still waits for room in the session's window. */
  boolean sendHeld() {
    while (!held.isEmpty() && send(held.peek().ref(), held.peek().rest())) {
      requests.countHeld(-held.remove().bytes());
    }
    return held.isEmpty() || sender.getCredit() <= 0;
  }

  /** Sends as many frames as the window takes, and returns whether that was all. */
  private boolean send(Ack.Ref ref, ProtonBuffer encoded) {
    if (!sender.isSendable()) {
      session.refreshWindow();
      if (!sender.isSendable()) {
        return false;
      }
    }
    OutgoingDelivery out = sender.current();
    if (out == null) {
      countUnsettled(bytesPerUnsettled);
      out = sender.next().setLinkedResource(ref);
      if (sender.getSenderSettleMode() == SenderSettleMode.SETTLED) {
        out.settle();
      }
    }
    lastSentId = ref.deliveryId();
    if (out.writeBytes(encoded).isPartial()) {
      return false;
    }
    if (out.isSettled()) {
      acknowledge(ref, Ack.Type.CONSUMED_ONE, null, null, failOnRefusal);
    }
    return true;
  }

  private void onDisposition(OutgoingDelivery out) {
    Ack.Ref ref = out.getLinkedResource();
    DeliveryState state = out.getRemoteState();
    Outcome outcome = state instanceof Outcome plain ? plain : null;
    TransactionId transaction = null;
    if (state instanceof TransactionalState transactional) {
      outcome = transactional.getOutcome();
      transaction = requests.transaction(transactional.getTxnId());
    }
    if (ref == null || hasEnded() || (outcome == null && !out.isRemotelySettled())) {
      return;
    }
    outcome = requireNonNullElse(outcome, defaultOutcome);
    out.setLinkedResource(null);
    countUnsettled(-bytesPerUnsettled);
    Receipt receipt = failOnRefusal;
    if (out.isRemotelySettled()) {
      out.settle();
    } else {
      receipt = requests.receipt(Receipt.Wish.REPLY, refusal -> settle(out, state, refusal));
    }
    acknowledge(ref, Outcomes.typeOf(outcome), transaction, Outcomes.causeOf(outcome), receipt);
  }

  private void settle(OutgoingDelivery out, DeliveryState state, @Nullable Refusal refusal) {
    if (refusal != null) {
      fail(Errors.of(refusal));
    } else if (!hasEnded()) {
      out.disposition(state, true);
    }
  }

  private void acknowledge(
      Ack.Ref ref,
      Ack.Type type,
      @Nullable TransactionId transaction,
      @Nullable String cause,
      Receipt receipt) {
    var ack = new Ack(id, type, ref, ref, 1, transaction, cause);
    if (type == Ack.Type.POISON && transaction != null) {
      requests.account.add(Requests.DELIVERY_BYTES);
      requests.perform(receipt, () -> requests.rejections.add(ack));
    } else {
      requests.perform(receipt, () -> requests.client.acknowledge(ack));
    }
  }

  private void countUnsettled(long bytes) {
    unsettledBytes += bytes;
    requests.account.add(bytes);
  }
}

package io.heraldmq.protocols.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TransactionId;
import org.apache.qpid.protonj2.engine.IncomingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.jspecify.annotations.Nullable;

/** A link that brings messages to one destination or, with no address, to the one each names. */
final class ProducerLink extends IncomingLink {
  private @Nullable ProducerDetails producer;
  private long sequence;

  ProducerLink(SessionLinks session, Receiver receiver) {
    super(session, receiver);
  }

  @Override
  void open() throws Refusal {
    Target target = requireNonNullElse(receiver.getRemoteTarget(), new Target());
    Destination destination;
    if (target.isDynamic()) {
      destination = createTemporary(target.getCapabilities());
      target.setAddress(destination.toString());
    } else {
      destination = Addresses.ofTerminus(target.getAddress(), target.getCapabilities());
    }
    var id = new ProducerId(requests.connectionId(), session.number, requests.newNumber());
    var details = new ProducerDetails(id, destination, 0);
    requests.attempt(() -> requests.client.addProducer(details));
    producer = details;
    receiver.setTarget(target);
    startReceiving();
  }

  @Override
  void onMessage(IncomingDelivery delivery, byte[] encoded) {
    ProducerDetails sender = requireNonNull(producer);
    TransactionId transaction =
        delivery.getRemoteState() instanceof TransactionalState state
            ? requests.transaction(state.getTxnId())
            : null;
    // In a transaction it is the commit that waits for the disk, and fails if a send has failed.
    boolean awaitsDisk = transaction == null && !delivery.isRemotelySettled();
    Receipt receipt =
        requests.receipt(
            awaitsDisk ? Receipt.Wish.REPLY : Receipt.Wish.CREDIT,
            refusal -> {
              if (refusal == null) {
                accept(delivery);
              } else {
                reject(delivery, Errors.of(refusal));
              }
            });
    try {
      var sections = new Sections(requests.codec, encoded);
      Message message = Arrivals.read(sections, sender, ++sequence, requests.options);
      requests.send(sender, message, transaction, receipt);
    } catch (Refusal refusal) {
      requests.perform(
          receipt,
          () -> {
            requests.client.failTransaction(transaction, refusal);
            throw refusal;
          });
    }
  }

  @Override
  void release() {
    if (producer != null) {
      ProducerId id = producer.id();
      requests.perform(() -> requests.client.removeProducer(id));
    }
  }
}

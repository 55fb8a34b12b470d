package io.heraldmq.protocols.stomp;

import io.heraldmq.engine.Ack;
import io.heraldmq.engine.Client;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import io.heraldmq.protocols.EngineLoop;

/** Carries out a connected client's frames on the engine. */
final class Session {
  final Client client;
  final Subscriptions subscriptions;

  private final DestinationNames names;
  private final Transactions transactions;
  private final ProducerDetails producer;
  private long sendCount;

  Session(Client client, Wire wire, EngineLoop loop) {
    this.client = client;
    names = new DestinationNames(client);
    subscriptions = new Subscriptions(client, wire, loop, names);
    transactions = new Transactions(client, subscriptions);
    producer = new ProducerDetails(new ProducerId(client.details().connectionId(), 1, 1), null, 0);
    wire.subscriptions = subscriptions;
  }

  /** As in ActiveMQ, each connection has one producer, which names no destination. */
  void announceProducer() throws Refusal {
    client.addProducer(producer);
  }

  /** False if the command is not one for a connected client. */
  boolean handle(Frame frame, Answer answer) {
    try {
      switch (frame.command()) {
        case "SEND" -> send(frame, answer);
        case "ACK" -> client.perform(answer, () -> acknowledge(frame));
        case "NACK" -> client.perform(answer, () -> reject(frame));
        case "SUBSCRIBE" -> client.perform(answer, () -> subscriptions.add(frame));
        case "UNSUBSCRIBE" -> client.perform(answer, () -> subscriptions.remove(frame));
        case "BEGIN" -> client.perform(answer, () -> transactions.begin(frame));
        case "COMMIT" -> transactions.commit(frame, answer);
        case "ABORT" -> client.perform(answer, () -> transactions.abort(frame));
        default -> {
          return false;
        }
      }
    } catch (Refusal refusal) {
      client.perform(
          answer,
          () -> {
            throw refusal;
          });
    }
    return true;
  }

  private void send(Frame frame, Answer answer) throws Refusal {
    Transactions.Open transaction = transactions.of(frame);
    Message message;
    try {
      message = SendFrames.toMessage(frame, new MessageId(producer.id(), sendCount + 1), names);
    } catch (Refusal refusal) {
      if (transaction != null && answer.id() == null) {
        // A client that is not waiting for the outcome would otherwise commit without the send.
        transaction.failure = refusal.getMessage();
      }
      throw refusal;
    }
    sendCount++;
    client.send(producer, message, transaction == null ? null : transaction.id, answer);
  }

  private void acknowledge(Frame frame) throws Refusal {
    Transactions.Open transaction = transactions.of(frame);
    Subscriptions.Taken taken = subscriptions.take(frame, true);
    if (transaction != null) {
      transaction.acknowledged.add(taken);
    }
    subscriptions.settle(taken, Ack.Type.CONSUMED_ONE, transaction == null ? null : transaction.id);
  }

  private void reject(Frame frame) throws Refusal {
    Transactions.Open transaction = transactions.of(frame);
    Subscriptions.Taken taken = subscriptions.take(frame, false);
    if (transaction == null) {
      subscriptions.settle(taken, Ack.Type.POISON, null);
    } else {
      transaction.rejected.add(taken);
      subscriptions.makeRoomFor(taken);
    }
  }
}

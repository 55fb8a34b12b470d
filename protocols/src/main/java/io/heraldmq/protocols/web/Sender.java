package io.heraldmq.protocols.web;

import io.heraldmq.engine.Delivery;
import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.Request;
import java.util.concurrent.CompletableFuture;

/** Sends one message at a time, so that a full destination holds up only its own requests. */
@SuppressWarnings("FutureReturnValueIgnored") // The outcome is handed on.
final class Sender extends WebPeer {
  final Identity identity;
  private final ProducerDetails producer;
  private long sequence;
  private CompletableFuture<Void> durable = CompletableFuture.completedFuture(null);
  private CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);

  Sender(Gateway gateway, Request first) throws Refusal {
    super(gateway, first);
    identity = first.identity();
    producer = new ProducerDetails(new ProducerId(id(), 1, 1), null, 0);
    try {
      client.addProducer(producer);
    } catch (Refusal refusal) {
      close("it was refused a producer");
      throw refusal;
    }
  }

  /** With no socket to stop reading, it slows its client by answering later. */
  CompletableFuture<MessageId> send(Message draft) {
    var id = new MessageId(producer.id(), ++sequence);
    durable = new CompletableFuture<>();
    client.send(producer, draft.toBuilder().id(id).build(), null, receiptFor(durable));
    return durable.thenCompose(confirmed -> reading).thenApply(resumed -> id);
  }

  void close(String reason) {
    client.removeProducer(producer.id());
    client.onDisconnected(reason);
    disconnect();
  }

  @Override
  public void setReading(boolean resumed) {
    if (resumed) {
      reading.complete(null);
    } else if (reading.isDone()) {
      reading = new CompletableFuture<>();
    }
  }

  @Override
  public void disconnect() {
    durable.completeExceptionally(ended());
    reading.complete(null);
  }

  @Override
  public boolean isWritable() {
    return true;
  }

  // It has no consumers.
  @Override
  public void deliver(Delivery delivery) {}

  @Override
  public void endOfMessages(ConsumerDetails consumer) {}

  @Override
  public void closeConsumer(ConsumerDetails consumer) {}

  @Override
  public void flush() {}
}

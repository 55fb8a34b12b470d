package io.heraldmq.engine;

import static io.heraldmq.message.Sharing.NONE;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TransactionId;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.StoreThreads;
import io.heraldmq.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;

/** An engine on the test's own thread, with one client. Each call returns once all work is done. */
final class BareEngine implements AutoCloseable, Peer, Receipt {
  /** A delivery as its client keeps it. */
  record Received(ConsumerId consumer, Ack.Ref ref, byte[] content) {}

  final Engine engine;
  final Client client;
  final List<Received> received = new ArrayList<>();
  int looksAtConsumers;
  boolean reading = true;

  private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
  private final String connectionId = "ID:" + UUID.randomUUID();
  private long lastNumber;

  BareEngine(Path folder, StoreLimits limits) throws IOException, Refusal {
    this(folder, limits, EngineConfig.defaults());
  }

  BareEngine(Path folder, StoreLimits limits, EngineConfig config) throws IOException, Refusal {
    Executor later = tasks::add;
    var host =
        new Host(
            LocalDisk.scratch(folder),
            limits,
            new StoreThreads(later, later, later, later, later),
            null,
            later,
            (delayMillis, task) -> tasks.add(task),
            Clock.SYSTEM,
            UUID::randomUUID,
            new HeapCeiling(),
            failure -> {
              throw new AssertionError(failure);
            });
    engine = new Engine(config, host);
    engine.start("tcp://test");
    var details = new ConnectionDetails(connectionId, "client", null, "test", false);
    client = engine.connect(details, Identity.UNCHECKED, this);
  }

  void perform(Client.Request request) {
    client.perform(this, request);
    settle();
  }

  Message.Builder message(Destination to) {
    return Message.builder(new MessageId(new ProducerId(connectionId, 1, 1), ++lastNumber), to);
  }

  void send(Message message, TransactionId transaction) {
    client.send(client.producer(message.id().producer()), message, transaction, this);
    settle();
  }

  ConsumerId consume(Destination from, int prefetch) {
    var id = new ConsumerId(connectionId, 1, ++lastNumber);
    var details =
        new ConsumerDetails(
            id, from, null, "client", null, prefetch, 0, 0, false, false, false, false, NONE);
    perform(() -> client.addConsumer(details));
    return id;
  }

  void acknowledge(Received which, Ack.Type type, TransactionId transaction) {
    var ack = new Ack(which.consumer(), type, which.ref(), which.ref(), 1, transaction, null);
    perform(() -> client.acknowledge(ack));
  }

  TransactionId begin() {
    var id = new TransactionId.Local(connectionId, ++lastNumber);
    perform(() -> client.begin(id));
    return id;
  }

  void commit(TransactionId id) {
    client.commit(id, id instanceof TransactionId.Local, this);
    settle();
  }

  void settle() {
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
  }

  @Override
  public void close() throws IOException {
    engine.stop(() -> {});
    settle();
    engine.closeFiles();
  }

  @Override
  public void deliver(Delivery delivery) {
    Message message = delivery.message();
    var ref = new Ack.Ref(delivery.id(), message.id());
    received.add(new Received(delivery.consumer().id(), ref, message.content()));
  }

  @Override
  public boolean hasRoomFor(ConsumerDetails consumer) {
    looksAtConsumers++;
    return true;
  }

  @Override
  public boolean isWritable() {
    return true;
  }

  @Override
  public void endOfMessages(ConsumerDetails consumer) {}

  @Override
  public void closeConsumer(ConsumerDetails consumer) {}

  @Override
  public void flush() {}

  @Override
  public void setReading(boolean reading) {
    this.reading = reading;
  }

  @Override
  public void verify(Runnable then) {}

  @Override
  public void disconnect() {}

  @Override
  public Wish wish() {
    return Wish.REPLY;
  }

  @Override
  public void confirm() {}

  @Override
  public void refuse(Refusal refusal) {
    throw new AssertionError(refusal);
  }
}

package io.heraldmq.protocols.amqp;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.TransactionId;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Holdings;
import io.heraldmq.protocols.Reply;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.jspecify.annotations.Nullable;

/** What a connection's links share: the way to the broker's engine, and their common limits. */
final class Requests {
  /** What is remembered of a delivery until its outcome counts. */
  static final int DELIVERY_BYTES = 256;

  private static final int SPARE_BYTES = 16 << 20;

  /** Hears a request's outcome: in order, and as protocol work. */
  interface Answer {
    void accept(@Nullable Refusal refusal);
  }

  final AmqpOptions options;
  final Wire wire;
  final Client client;
  final Holdings.Account account;
  final Rejections rejections;
  final Codec codec = new Codec();
  final int mostMessageBytes;

  /** The links that are in the middle of a transaction's message. */
  final Map<IncomingLink, TransactionId> halfSent = new HashMap<>();

  private final EngineLoop loop;

  private @Nullable Refusal lastRefusal;
  private long lastNumber;
  private long unfinishedBytes;
  private long heldBytes;

  Requests(
      Gateway gateway, AmqpOptions options, Wire wire, Client client, Holdings.Account account) {
    this.options = options;
    this.wire = wire;
    this.client = client;
    this.account = account;
    rejections = new Rejections(client, account);
    loop = gateway.loop();
    mostMessageBytes = options.mostMessageBytes();
  }

  String connectionId() {
    return client.details().connectionId();
  }

  /** For a session, link, temporary destination or transaction. */
  long newNumber() {
    return ++lastNumber;
  }

  Receipt receipt(Receipt.Wish wish, Answer answer) {
    return new Reply(
        wish,
        () -> wire.guard(() -> answer.accept(null)),
        refusal -> wire.guard(() -> answer.accept(refusal)));
  }

  void perform(Receipt receipt, Client.Request request) {
    loop.run(() -> client.perform(receipt, request));
  }

  /** For a request whose refusal would change nothing. */
  void perform(Client.Request request) {
    perform(Reply.UNHEARD, request);
  }

  /** Gives the outcome at once, before it is durable. */
  void attempt(Client.Request request) throws Refusal {
    lastRefusal = null;
    perform(
        () -> {
          try {
            request.run();
          } catch (Refusal refusal) {
            lastRefusal = refusal;
          }
        });
    if (lastRefusal != null) {
      throw lastRefusal;
    }
  }

  /** Answers once all that the client has asked for so far is durable. */
  void whenDurable(Answer answer) {
    perform(receipt(Receipt.Wish.REPLY, answer), () -> {});
  }

  void send(
      ProducerDetails producer,
      Message message,
      @Nullable TransactionId transaction,
      Receipt receipt) {
    loop.run(() -> client.send(producer, message, transaction, receipt));
  }

  void commit(TransactionId transaction, Receipt receipt) {
    Receipt orRollBack =
        new Reply(
            receipt.wish(),
            receipt::confirm,
            refusal -> {
              perform(() -> rejections.rollBack(transaction));
              receipt.refuse(refusal);
            });
    loop.run(
        () -> client.commitWith(transaction, () -> rejections.commit(transaction), orRollBack));
  }

  void rollBack(TransactionId transaction, Receipt receipt) {
    perform(
        receipt,
        () -> {
          rejections.rollBack(transaction);
          client.rollback(transaction);
        });
  }

  void close(Answer answer) {
    loop.run(() -> client.close(Client.ALL_SEEN, receipt(Receipt.Wish.REPLY, answer)));
  }

  Destination createTemporary(boolean topic) throws Refusal {
    var kind = topic ? Destination.Kind.TEMPORARY_TOPIC : Destination.Kind.TEMPORARY_QUEUE;
    var temporary = new Destination(kind, connectionId() + ":" + newNumber());
    attempt(() -> client.addDestination(temporary));
    return temporary;
  }

  /** An ID that this connection was never given names no transaction. */
  TransactionId transaction(@Nullable Binary id) {
    boolean fits = id != null && id.getLength() == Long.BYTES;
    return new TransactionId.Local(
        connectionId(), fits ? requireNonNull(id).asProtonBuffer().readLong() : 0);
  }

  /** Counts the parts of messages whose last frame has not arrived, on all links together. */
  void countUnfinished(long bytes) {
    unfinishedBytes += bytes;
    if (unfinishedBytes > mostMessageBytes) {
      throw new Offence(
          LinkError.MESSAGE_SIZE_EXCEEDED, "a message has over " + mostMessageBytes + " bytes");
    }
    account.add(bytes);
  }

  /** Counts the deliveries that wait for room in their sessions' windows. */
  void countHeld(long bytes) {
    heldBytes += bytes;
    if (heldBytes > mostBacklogBytes()) {
      throw Offence.overLimit("it gives link credit but keeps its sessions' windows closed");
    }
    account.add(bytes);
  }

  boolean isOverrun() {
    return client.isOverrun()
        || (wire.channel().isActive() && wire.channel().bytesBeforeWritable() > mostBacklogBytes());
  }

  private static long mostBacklogBytes() {
    return (long) Gateway.mostFrameBytes(Long.MAX_VALUE) + SPARE_BYTES;
  }
}

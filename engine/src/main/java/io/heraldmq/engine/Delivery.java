package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.store.Entry;
import org.jspecify.annotations.Nullable;

/** A message on its way to a consumer, and afterwards the wait for its acknowledgement. */
public final class Delivery implements Outbox.Item {
  final Consumer consumer;
  final Dispatcher source;
  final MessageId messageId;

  /** Null for a browser. */
  final @Nullable Entry entry;

  private final long id;
  private final long gate;
  private final long timeMillis;
  private final int redeliveryCount;
  private final int bytes;
  private final boolean firstOfGroup;
  private @Nullable Message message;

  boolean inWindow = true;
  boolean settled;

  /** Whether its outcome goes on its message's trail. */
  boolean traced;

  /** The client withheld it as a duplicate. */
  boolean withheld;

  /** Set if it crosses a bridge exactly once. */
  @Nullable Transfer transfer;

  /** The transaction that has acknowledged it. */
  @Nullable Transaction transaction;

  // Two counts of the same failures: a client reports some one way, and some both ways.
  short rollbacks;
  short retries;

  Delivery(
      long id,
      Consumer consumer,
      Dispatcher source,
      Message message,
      @Nullable Entry entry,
      int failures,
      long gate,
      long timeMillis,
      boolean firstOfGroup) {
    this.timeMillis = timeMillis;
    this.id = id;
    this.consumer = consumer;
    this.source = source;
    this.message = message;
    this.entry = entry;
    this.gate = gate;
    this.firstOfGroup = firstOfGroup;
    messageId = message.id();
    redeliveryCount = message.redeliveryCount() + failures;
    bytes = message.footprintBytes();
  }

  /** Rises with every delivery of the broker, so it gives their order exactly. */
  public long id() {
    return id;
  }

  public ConsumerDetails consumer() {
    return consumer.details;
  }

  public Message message() {
    return requireNonNull(message);
  }

  /** When it was given to its consumer. */
  public long timeMillis() {
    return timeMillis;
  }

  public int redeliveryCount() {
    return redeliveryCount;
  }

  public boolean isFirstOfGroup() {
    return firstOfGroup;
  }

  @Override
  public long gate() {
    return gate;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public void writeTo(Peer peer) {
    Forwarding forwarding = consumer.forwarding;
    if (!consumer.isClosed() && forwarding != null) {
      forwarding.link.shipping.write(this);
    } else if (!consumer.isClosed()) {
      peer.deliver(this);
    }
    message = null;
  }

  /** Whether it has left the broker. */
  boolean wasSent() {
    return message == null;
  }

  /** Returns the message to its queue. */
  void putBack(boolean maybeSeen, boolean brokerStopping) {
    if (entry != null) {
      // A restart is not the message's fault: seven of them must not make poison of a prefetch.
      int least = maybeSeen && !brokerStopping ? 1 : 0;
      source.putBack(entry, Math.max(least, Math.max(rollbacks, retries)), maybeSeen);
    }
  }
}

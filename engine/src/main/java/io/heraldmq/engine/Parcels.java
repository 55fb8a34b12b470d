package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.store.Cursor;
import io.heraldmq.store.Entry;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.MessageFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes messages from one group of a cluster to another, exactly once. Engine thread only.
 *
 * <p>They leave their queue in the write that stores them as the sender's one parcel. That is sent
 * until the receiver has it, who knows a repeat by its number. A parcel is the ID of the sender's
 * store, the number and the messages. Once it is delivered, the first two stay.
 */
public final class Parcels {
  private static final String OUTGOING_KEY = "shard-parcel";
  private static final String LAST_TAKEN_KEY = "shard-parcel-from/";
  private static final int MOST_BYTES = 1 << 20;

  private final Core core;

  Parcels(Core core) {
    this.core = core;
  }

  /**
   * Gives the parcel that is yet to be delivered, once it is durable. If there is none, it packs
   * one from a queue that is stray.
   *
   * @param then hears null if there is nothing to send
   */
  public void next(
      Predicate<Destination> stray, java.util.function.Consumer<byte @Nullable []> then) {
    byte[] parcel = core.store.catalog().get(OUTGOING_KEY);
    if (parcel != null && parcel.length > label(lastNumber()).size()) {
      core.whenDurable(() -> then.accept(parcel));
      return;
    }
    core.destinations
        .dispatchers()
        .filter(queue -> queue.backlog.waitingCount() > 0)
        .filter(queue -> stray.test(queue.name))
        .findFirst()
        .ifPresentOrElse(
            queue -> new Packing(queue, () -> next(none -> false, then)).start(),
            () -> then.accept(null));
  }

  public void onDelivered() {
    core.store.put(OUTGOING_KEY, label(lastNumber()).toBytes());
    core.turns.request();
  }

  /** Puts the messages on their queues, unless it has before. False if the store has no space. */
  public boolean take(byte[] parcel) {
    var in = new ByteReader(parcel);
    String key = LAST_TAKEN_KEY + in.signed();
    long number = in.number();
    byte[] last = core.store.catalog().get(key);
    if (last != null && number <= new ByteReader(last).number()) {
      return true;
    }
    if (core.stopping || core.store.shortage(true) != null) {
      return false;
    }
    messagesIn(in).forEach(core.router::publishAgain);
    core.store.put(key, new ByteWriter().number(number).toBytes());
    return true;
  }

  /** Takes the parcel that is yet to be delivered out of a stopped store's catalog. */
  static List<Message> removeUndelivered(Map<String, byte[]> catalog) {
    byte[] parcel = catalog.remove(OUTGOING_KEY);
    if (parcel == null) {
      return List.of();
    }
    var in = new ByteReader(parcel);
    in.signed();
    in.number();
    return messagesIn(in);
  }

  private static List<Message> messagesIn(ByteReader afterLabel) {
    List<Message> messages = new ArrayList<>();
    while (afterLabel.hasMore()) {
      messages.add(MessageFormat.read(new ByteReader(afterLabel.bytes())));
    }
    return messages;
  }

  private long lastNumber() {
    byte[] parcel = core.store.catalog().get(OUTGOING_KEY);
    if (parcel == null) {
      return 0;
    }
    var in = new ByteReader(parcel);
    in.signed();
    return in.number();
  }

  private ByteWriter label(long number) {
    return new ByteWriter().signed(core.store.id()).number(number);
  }

  private final class Packing extends Scan {
    private final Dispatcher queue;
    private final Runnable done;
    private final List<Entry> entries = new ArrayList<>();
    private final List<byte[]> messages = new ArrayList<>();
    private @Nullable Cursor unopened;
    private long bytes;

    Packing(Dispatcher queue, Runnable done) {
      super(Parcels.this.core);
      this.queue = queue;
      this.done = done;
      unopened = queue.backlog.browsingCursor();
    }

    @Override
    @Nullable Cursor nextCursor() {
      Cursor cursor = unopened;
      unopened = null;
      return cursor;
    }

    @Override
    void visit(Cursor at) {
      if (!at.isWaiting()) {
        return;
      }
      Message message = queue.present(at.message());
      var out = new ByteWriter();
      MessageFormat.write(
          out,
          message.toBuilder().redeliveryCount(message.redeliveryCount() + at.failures()).build());
      messages.add(out.toBytes());
      entries.add(at.take());
      bytes += out.size();
      if (bytes >= MOST_BYTES) {
        stop();
      }
    }

    @Override
    void finish(boolean complete) {
      if (!queue.isDestroyed()) {
        ByteWriter parcel = label(lastNumber() + 1);
        messages.forEach(parcel::bytes);
        entries.forEach(Entry::remove);
        queue.counters.dequeued += entries.size();
        core.store.put(OUTGOING_KEY, parcel.toBytes());
      }
      done.run();
    }
  }
}

package io.heraldmq.engine;

import java.util.ArrayDeque;

/** What is to be written to one client, in order, each item once its batch has committed. */
final class Outbox extends Turns.Task {
  private static final long ROOM_BYTES = 512 << 10;

  /** Only a client that asks and asks but never reads gets here. */
  private static final int MOST_ITEMS = 1 << 18;

  /** A refusal quotes its request, so their number alone would not bound their memory. */
  private static final long MOST_REFUSAL_CHARS = 16 << 20;

  interface Item {
    long gate();

    int bytes();

    void writeTo(Peer peer);
  }

  private record Notice(long gate, Runnable write) implements Item {
    @Override
    public int bytes() {
      return 0;
    }

    @Override
    public void writeTo(Peer peer) {
      write.run();
    }
  }

  private final Core core;
  private final Client client;
  private final Peer peer;
  private final ArrayDeque<Item> items = new ArrayDeque<>();
  private long bytes;
  private long refusalChars;
  private boolean awaitingCommit;
  private boolean ranOutOfRoom;

  Outbox(Core core, Client client, Peer peer) {
    this.core = core;
    this.client = client;
    this.peer = peer;
  }

  /** Whether another delivery fits. If not, the client's consumers are woken once one does. */
  boolean hasRoom(int timesTheUsual) {
    boolean room = timesTheUsual > 1 ? bytes < ROOM_BYTES * timesTheUsual : hasUsualRoom();
    ranOutOfRoom |= !room;
    return room;
  }

  void add(Item item) {
    items.add(item);
    count(item.bytes());
    core.store.hurry(item.gate());
    core.turns.bookOutput(this);
  }

  void add(long gate, Runnable write) {
    add(new Notice(gate, write));
  }

  void addRefusal(long gate, Receipt receipt, Refusal refusal) {
    int chars = String.valueOf(refusal.getMessage()).length();
    refusalChars += chars;
    add(
        gate,
        () -> {
          refusalChars -= chars;
          receipt.refuse(refusal);
        });
  }

  boolean isOverrun() {
    return items.size() > MOST_ITEMS || refusalChars > MOST_REFUSAL_CHARS;
  }

  void clear() {
    items.clear();
    refusalChars = 0;
    count(-bytes);
  }

  void onCommitted() {
    awaitingCommit = false;
    core.turns.bookOutput(this);
  }

  @Override
  public void run() {
    while (!items.isEmpty() && core.store.isCommitted(items.peek().gate()) && peer.isWritable()) {
      Item item = items.remove();
      count(-item.bytes());
      item.writeTo(peer);
    }
    peer.flush();
    if (!items.isEmpty() && !core.store.isCommitted(items.peek().gate())) {
      if (!awaitingCommit) {
        awaitingCommit = true;
        core.awaitCommit(this);
      }
    } else if (!items.isEmpty() && peer.isWritable()) {
      core.turns.bookOutput(this);
    }
    if (ranOutOfRoom && hasUsualRoom()) {
      ranOutOfRoom = false;
      client.wakeConsumers();
    }
  }

  /** However many other clients have stopped reading, this one always gets a message at a time. */
  private boolean hasUsualRoom() {
    return bytes == 0 || (bytes < ROOM_BYTES && !core.outboxBytes.isSpent());
  }

  private void count(long change) {
    bytes += change;
    core.outboxBytes.add(change);
  }
}

package io.heraldmq.store;

import io.heraldmq.message.Message;
import io.heraldmq.store.format.ByteWriter;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An entry that a cursor took. It does not keep its message in memory. */
public final class Entry {
  private final Page page;
  private final int slot;
  private final int footprintBytes;
  private long gate;

  Entry(Page page, int slot) {
    this.page = page;
    this.slot = slot;
    Slots slots = page.slots;
    Body body = slots == null ? null : slots.bodies[slot];
    footprintBytes = body == null ? 0 : body.footprintBytes;
    gate = slots == null ? page.newestGate : slots.gates[slot];
  }

  /** The batch that must commit before this entry is shown to anyone. */
  public long gate() {
    return gate;
  }

  /** Whether it outlasts a restart. */
  public boolean isDurable() {
    return page.durable.get(slot);
  }

  /** False once it, or its whole backlog, has been removed. */
  public boolean isLive() {
    return page.live.get(slot);
  }

  /** How often its delivery failed. */
  public int failures() {
    return page.failures(slot);
  }

  /**
   * Records that it may reach a consumer, so that a crash counts as a failure. Call it straight
   * after taking the entry; it may raise the {@link #gate}.
   *
   * @param count how many entries to cover from this one on, to spare the next ones their own sync
   */
  public void markDispatched(int count) {
    if (!isDurable() || !isLive() || page.dispatched.get(slot)) {
      return;
    }
    int marked = page.dispatched.nextSetBit(slot);
    int end = slot + Math.min((marked < 0 ? page.size : marked) - slot, count);
    gate = backlog().operations().markDispatched(page.lane, page.first + slot, end - slot);
    page.dispatched.set(slot, end);
    page.newestGate = gate;
    page.changed();
    if (page.slots != null) {
      Arrays.fill(page.slots.gates, slot, end, gate);
    }
  }

  /** Replaces the count of failures, and with it the mark of {@link #markDispatched}. */
  public void setFailures(int count) {
    if (isLive()) {
      page.setFailures(slot, count);
      if (isDurable()) {
        backlog().operations().setFailures(page.lane, page.first + slot, count);
      }
    }
  }

  /** Makes it wait again, in its old place. */
  public void putBack() {
    if (isLive() && !page.waiting.get(slot)) {
      backlog().putBack(page, slot);
    }
  }

  public void remove() {
    if (isLive()) {
      backlog().remove(page, slot, footprintBytes);
    }
  }

  /** Hands over the message, now or once it is read; or null, if the entry is gone by then. */
  public void read(Consumer<@Nullable Message> reader) {
    Message message = page.message(slot);
    if (message != null || !isLive()) {
      page.onSeen(slot);
      reader.accept(message);
    } else {
      backlog().cache().load(page, slot, Page.NEVER, () -> read(reader));
    }
  }

  /**
   * Removes it now, and hands over the message now or later. One that can't be read is left out.
   */
  public void removeAndRead(Consumer<Message> reader) {
    Message message = page.message(slot);
    if (message == null && isLive()) {
      backlog().cache().loader().readOnce(page, slot, reader);
    }
    remove();
    if (message != null) {
      reader.accept(message);
    }
  }

  /** Writes its lane and sequence number, by which it can be taken again after a restart. */
  public void writeReference(ByteWriter out) {
    out.number(page.lane.number).number(page.first + slot);
  }

  private Backlog backlog() {
    return page.lane.backlog;
  }
}

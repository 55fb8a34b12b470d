package io.heraldmq.store;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Keeps index slots and messages in memory, within a budget. The page that came in first goes out
 * first, so a queue whose consumers keep up stays in memory beside any backlog.
 */
final class PageCache {
  private static final int FIRST_CAPACITY = 8;
  private static final long MOST_BYTES_FOR_ONE_BACKLOG = 16 << 20;

  private final long budgetBytes;
  private final ColdWriter cold;
  private final PageLoader loader;
  private final Set<Page> resident = new LinkedHashSet<>();
  private long bytes;
  private boolean madeGarbage;

  PageCache(long budgetBytes, ColdWriter cold, PageLoader loader) {
    this.budgetBytes = budgetBytes;
    this.cold = cold;
    this.loader = loader;
  }

  Slots slotsWithRoom(Page page, int slot) {
    Slots slots = page.slots;
    if (slots == null) {
      slots = new Slots();
      install(page, slots);
    }
    if (slot >= slots.capacity()) {
      int capacity = Math.min(Page.CAPACITY, Math.max(FIRST_CAPACITY, slot * 4));
      bytes += (long) (capacity - slots.capacity()) * Slots.BYTES_EACH;
      slots.grow(capacity);
    }
    return slots;
  }

  void install(Page page, Slots slots) {
    page.slots = slots;
    Arrays.fill(slots.gates, page.newestGate);
    bytes += (long) slots.capacity() * Slots.BYTES_EACH;
    resident.add(page);
  }

  /** Keeps a new message, unless it is on disk and too far back to be wanted soon. */
  void offer(Page page, int slot, Body body) {
    boolean farBack =
        page.lane.backlog.cachedBytes > Math.min(MOST_BYTES_FOR_ONE_BACKLOG, budgetBytes / 4);
    if (body.message != null && (body.locator == Body.NOT_ON_DISK || !farBack)) {
      keep(page, slot, body);
    }
  }

  void keep(Page page, int slot, Body body) {
    requireNonNull(page.slots).bodies[slot] = body;
    page.lane.backlog.cachedBytes += body.footprintBytes;
    if (body.holders++ == 0) {
      bytes += body.footprintBytes;
    }
  }

  void release(Page page, int slot) {
    Slots slots = page.slots;
    Body body = slots == null ? null : slots.bodies[slot];
    if (slots != null && body != null) {
      slots.bodies[slot] = null;
      page.lane.backlog.cachedBytes -= body.footprintBytes;
      if (--body.holders == 0) {
        bytes -= body.footprintBytes;
      }
    }
  }

  /** Lets go of a page that has left its lane. */
  void forget(Page page) {
    madeGarbage |= page.stored != null;
    drop(page);
  }

  /** Whether a stored page was forgotten since this was last asked. */
  boolean takeGarbageFlag() {
    boolean result = madeGarbage;
    madeGarbage = false;
    return result;
  }

  long bytes() {
    return bytes;
  }

  PageLoader loader() {
    return loader;
  }

  void load(Page page, int slot, long dueBy, Runnable onLoaded) {
    loader.load(this, page, slot, dueBy, onLoaded);
  }

  /** Evicts down to the budget. Call it only when no cursor stands on an entry. */
  void trim() {
    for (int left = resident.size(); bytes > budgetBytes && left > 0; left--) {
      Page oldest = resident.iterator().next();
      if (oldest.readers == null) {
        evict(oldest);
      } else {
        resident.remove(oldest);
        resident.add(oldest);
      }
    }
  }

  void storeDirtyPages() {
    for (Page page : resident) {
      if (page.dirty) {
        cold.store(page);
      }
    }
  }

  private void evict(Page page) {
    Slots slots = requireNonNull(page.slots);
    for (int slot = page.live.nextSetBit(0); slot >= 0; slot = page.live.nextSetBit(slot + 1)) {
      if (slots.locators[slot] == Body.NOT_ON_DISK) {
        Body body = requireNonNull(slots.bodies[slot]);
        cold.spillUnlessRecent(body);
        slots.locators[slot] = body.locator;
        slots.recordBytes[slot] = body.recordBytes;
        page.dirty = true;
      }
    }
    if (page.dirty) {
      cold.store(page);
    }
    page.sealed = true;
    drop(page);
  }

  private void drop(Page page) {
    Slots slots = page.slots;
    if (slots != null) {
      for (int slot = page.live.nextSetBit(0); slot >= 0; slot = page.live.nextSetBit(slot + 1)) {
        release(page, slot);
      }
      bytes -= (long) slots.capacity() * Slots.BYTES_EACH;
      page.slots = null;
      resident.remove(page);
    }
  }
}

package io.heraldmq.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Messages in order, bounded by the disk and not by the heap. An entry waits until a {@link Cursor}
 * takes it, and is then either removed or put back. Owner thread only; who may take what is not
 * decided here.
 */
public final class Backlog {
  public static final int LANES = 10;

  static final long TRANSIENT_ID = 0;

  private final long id;
  private final PageCache cache;
  private final Operations operations;
  private final Locators locators;
  private final @Nullable Lane[] lanes = new Lane[LANES];
  private final List<Cursor> cursors = new ArrayList<>();
  private long liveCount;
  private long waitingCount;
  private long transientBytes;
  private boolean dropped;

  /** The footprint of its messages in the cache. */
  long cachedBytes;

  Backlog(long id, PageCache cache, Operations operations, Locators locators) {
    this.locators = locators;
    this.id = id;
    this.cache = cache;
    this.operations = operations;
  }

  public long id() {
    return id;
  }

  /** Whether its persistent messages outlast a restart. */
  public boolean isDurable() {
    return id != TRANSIENT_ID;
  }

  /** Entries that wait or are taken. */
  public long size() {
    return liveCount;
  }

  public long waitingCount() {
    return waitingCount;
  }

  public long cachedBytes() {
    return cachedBytes;
  }

  /** The footprint of the messages that would not outlast a restart, cached or not. */
  public long transientBytes() {
    return transientBytes;
  }

  /**
   * Adds an entry at the end of its lane. A backlog that was dropped takes no more.
   *
   * @param gate a batch that must commit before the entry is shown, besides its own; or 0
   */
  public void add(Body body, Placement placement, long gate) {
    if (dropped) {
      return;
    }
    Lane lane = lane(placement.lane());
    boolean durable = isDurable() && body.isPersistent();
    long batch = gate;
    if (durable) {
      locators.putInJournal(body);
      batch = operations.enqueue(lane, lane.end, body, placement);
    } else {
      locators.forgetIfUnsafe(body);
      transientBytes += body.footprintBytes;
    }
    Page page = insert(lane, lane.end, body.locator, body.recordBytes, placement, durable);
    int slot = page.size - 1;
    requireNonNull(page.slots).gates[slot] = batch;
    page.newestGate = Math.max(page.newestGate, batch);
    cache.offer(page, slot, body);
  }

  /** Finds waiting entries, highest lane first, and again if they are put back. Close it. */
  public Cursor cursor() {
    return register(new Cursor(this, Cursor.Order.HIGHEST_FIRST));
  }

  /** As {@link #cursor}, but lowest lane first. */
  public Cursor cursorFromLowest() {
    return register(new Cursor(this, Cursor.Order.LOWEST_FIRST));
  }

  /** Finds the entries that are here now, taken or not. */
  public Cursor browsingCursor() {
    long[] ends = new long[LANES];
    lanes().forEach(lane -> ends[lane.number] = lane.end);
    return Cursor.browsing(this, ends);
  }

  /** As {@link #browsingCursor}, but it also finds those that come later. */
  public Cursor followingCursor() {
    long[] ends = new long[LANES];
    Arrays.fill(ends, Long.MAX_VALUE);
    return Cursor.browsing(this, ends);
  }

  /** How many of a lane's entries, counting from its very first, have all been removed. */
  public long removedFromFront(int laneNumber) {
    Lane lane = lane(laneNumber);
    Page first = lane.pages.isEmpty() ? null : lane.pages.get(0);
    return first == null ? lane.end : first.first + first.live.nextSetBit(0);
  }

  /** A number that rises whenever the first entry of any lane changes. */
  public long frontMark() {
    long mark = 0;
    for (Lane lane : lanes) {
      if (lane != null) {
        mark += 2 * removedFromFront(lane.number) + (lane.pages.isEmpty() ? 0 : 1);
      }
    }
    return mark;
  }

  /** Finds the waiting entries whose deadline is before the given time. */
  public Cursor dueCursor(long nowMillis) {
    return Cursor.due(this, nowMillis);
  }

  /** Always finds the waiting entry with the earliest deadline. Take it; it cannot be skipped. */
  public Cursor earliestCursor() {
    return Cursor.earliest(this);
  }

  /** False if no waiting entry has a deadline before this time. */
  public boolean mayHaveDue(long nowMillis) {
    Page page = pageDueFirst();
    return page != null && page.nextDeadline < nowMillis;
  }

  @Nullable Page pageDueFirst() {
    Page first = null;
    for (Lane lane : lanes) {
      for (int i = 0; lane != null && i < lane.pages.size(); i++) {
        Page page = lane.pages.get(i);
        if (page.nextDeadline < (first == null ? Page.NEVER : first.nextDeadline)) {
          first = page;
        }
      }
    }
    return first;
  }

  /** Takes the entry with these numbers from {@link Entry#writeReference}, if it is waiting. */
  public @Nullable Entry take(int laneNumber, long sequence) {
    Lane lane = lane(laneNumber);
    Page page = lane.pageOf(sequence);
    int slot = page == null ? 0 : (int) (sequence - page.first);
    return page != null && page.waiting.get(slot) ? take(page, slot) : null;
  }

  Lane lane(int number) {
    Lane lane = lanes[number];
    if (lane == null) {
      lane = new Lane(this, number);
      lanes[number] = lane;
    }
    return lane;
  }

  @Nullable Lane laneIfUsed(int number) {
    return lanes[number];
  }

  Stream<Lane> lanes() {
    return Arrays.stream(lanes).filter(Objects::nonNull);
  }

  PageCache cache() {
    return cache;
  }

  Operations operations() {
    return operations;
  }

  Locators locators() {
    return locators;
  }

  Page insert(
      Lane lane, long sequence, long locator, int recordBytes, Placement place, boolean durable) {
    Page page = lane.pageToHold(sequence);
    int slot = (int) (sequence - page.first);
    Slots slots = cache.slotsWithRoom(page, slot);
    slots.locators[slot] = locator;
    slots.recordBytes[slot] = recordBytes;
    slots.deadlines[slot] = place.deadlineMillis();
    slots.groups[slot] = place.group();
    page.size = slot + 1;
    page.liveCount++;
    page.live.set(slot);
    page.waiting.set(slot);
    if (durable) {
      page.durable.set(slot);
    }
    page.dirty |= locator != Body.NOT_ON_DISK;
    page.noteDeadline(place.deadlineMillis());
    page.changed();
    lane.end = sequence + 1;
    liveCount++;
    countWaiting(lane, 1);
    return page;
  }

  void restore(PageSummary summary) {
    Lane lane = lane(summary.lane());
    Page page = Page.restore(lane, summary);
    lane.pages.add(page);
    liveCount += page.liveCount;
    countWaiting(lane, page.liveCount);
  }

  Entry take(Page page, int slot) {
    endWait(page, slot);
    return new Entry(page, slot);
  }

  void putBack(Page page, int slot) {
    page.waiting.set(slot);
    page.nextDeadline = page.earliestDeadline;
    countWaiting(page.lane, 1);
    for (Cursor cursor : cursors) {
      cursor.onPutBack(page.lane.number, page.first + slot);
    }
  }

  void remove(Page page, int slot, int footprintBytes) {
    if (page.durable.get(slot)) {
      operations.remove(page.lane, page.first + slot);
    } else {
      transientBytes = Math.max(0, transientBytes - footprintBytes);
    }
    erase(page, slot);
  }

  void erase(Page page, int slot) {
    endWait(page, slot);
    page.live.clear(slot);
    page.changed();
    cache.onRemoved(page, slot);
    if (--page.liveCount == 0) {
      page.lane.remove(page);
      cache.forget(page);
    }
    if (--liveCount == 0) {
      // A damaged message leaves without telling its footprint.
      transientBytes = 0;
    }
  }

  /** Entries that are still taken become inert. */
  void drop() {
    dropped = true;
    for (Lane lane : lanes().toList()) {
      for (Page page : lane.pages) {
        cache.forget(page);
        page.live.clear();
        page.waiting.clear();
      }
      lane.pages.clear();
      lane.waitingCount = 0;
    }
    liveCount = 0;
    waitingCount = 0;
    transientBytes = 0;
  }

  void unregister(Cursor cursor) {
    cursors.remove(cursor);
  }

  private Cursor register(Cursor cursor) {
    cursors.add(cursor);
    return cursor;
  }

  private void endWait(Page page, int slot) {
    if (page.waiting.get(slot)) {
      page.waiting.clear(slot);
      countWaiting(page.lane, -1);
    }
  }

  private void countWaiting(Lane lane, int change) {
    lane.waitingCount += change;
    waitingCount += change;
  }
}

package io.heraldmq.store;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.Message;
import it.unimi.dsi.fastutil.longs.LongAVLTreeSet;
import it.unimi.dsi.fastutil.longs.LongSortedSet;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One reader's place in a backlog. It passes each entry once, however often it is asked, so a
 * reader that skips most of a long backlog scans it a single time.
 */
public final class Cursor {
  public enum Step {
    /** It stands on an entry, until the backlog or the store is next used. */
    FOUND,
    /** The next entry is being read from disk. */
    LOADING,
    END
  }

  enum Order {
    HIGHEST_FIRST,
    LOWEST_FIRST,
    EARLIEST_FIRST
  }

  private static final long NOT_A_SWEEP = -1;

  // Entries next to each other may fall due days apart, so read ahead in time and not in place.
  private static final int READ_AHEAD_ENTRIES = 32;

  private final Backlog backlog;
  private final Order order;
  private final long[] next = new long[Backlog.LANES];

  /** One past the last entry skipped. To go back behind it would mean judging those again. */
  private final long[] skippedTo = new long[Backlog.LANES];

  private final @Nullable LongSortedSet[] putBack = new LongSortedSet[Backlog.LANES];
  private long @Nullable [] browseEnds;
  private long dueBefore = NOT_A_SWEEP;
  private @Nullable Page page;
  private int slot;

  Cursor(Backlog backlog, Order order) {
    this.backlog = backlog;
    this.order = order;
  }

  static Cursor browsing(Backlog backlog, long[] ends) {
    var cursor = new Cursor(backlog, Order.HIGHEST_FIRST);
    cursor.browseEnds = ends;
    return cursor;
  }

  static Cursor earliest(Backlog backlog) {
    return new Cursor(backlog, Order.EARLIEST_FIRST);
  }

  static Cursor due(Backlog backlog, long nowMillis) {
    var cursor = new Cursor(backlog, Order.HIGHEST_FIRST);
    cursor.dueBefore = nowMillis;
    return cursor;
  }

  /** Moves to the next entry, without passing it. After LOADING, {@code onLoaded} will run. */
  public Step find(Runnable onLoaded) {
    Step step = locate(onLoaded);
    return step == Step.FOUND ? load(onLoaded) : step;
  }

  /** The first half of {@link #find}: enough to know the {@link #group} and to skip the entry. */
  public Step locate(Runnable onLoaded) {
    if (order == Order.EARLIEST_FIRST) {
      return locateEarliest(onLoaded);
    }
    for (int i = 0; i < Backlog.LANES; i++) {
      Lane lane = backlog.laneIfUsed(order == Order.LOWEST_FIRST ? i : Backlog.LANES - 1 - i);
      if (lane != null
          && (browseEnds != null || lane.waitingCount > 0)
          && (findPutBack(lane) || findOnwards(lane))) {
        return page().slots != null ? Step.FOUND : load(onLoaded);
      }
    }
    page = null;
    return Step.END;
  }

  /** The second half of {@link #find}. */
  public Step load(Runnable onLoaded) {
    if (page().message(slot) != null) {
      page().onSeen(slot);
      return Step.FOUND;
    }
    long dueBy = dueBefore == NOT_A_SWEEP ? Page.NEVER : dueBefore;
    if (order == Order.EARLIEST_FIRST && page().slots != null) {
      long[] deadlines = requireNonNull(page().slots).deadlines;
      dueBy =
          page().waiting.stream()
              .mapToLong(at -> deadlines[at])
              .sorted()
              .limit(READ_AHEAD_ENTRIES)
              .max()
              .orElse(Page.NEVER);
    }
    backlog.cache().load(page(), slot, dueBy, onLoaded);
    return Step.LOADING;
  }

  public long deadlineMillis() {
    return requireNonNull(page().slots).deadlines[slot];
  }

  public int lane() {
    return page().lane.number;
  }

  /** The entry's number in its lane. */
  public long sequence() {
    return page().first + slot;
  }

  /** The number that the next entry to join this lane will get. */
  public long laneEnd() {
    return page().lane.end;
  }

  /** False if someone has taken the entry, which only a browsing cursor then finds. */
  public boolean isWaiting() {
    return page().waiting.get(slot);
  }

  /** Has a browsing cursor pass the higher lanes, and this lane's entries before the given one. */
  public void startAt(int lane, long sequence) {
    Arrays.fill(next, lane + 1, Backlog.LANES, Long.MAX_VALUE);
    if (lane >= 0) {
      next[lane] = sequence;
    }
  }

  /** The loaded body, which may be added to a backlog again without being stored again. */
  public Body body() {
    Slots slots = requireNonNull(page().slots);
    Body body = requireNonNull(slots.bodies[slot]);
    if (page().durable.get(slot)) {
      backlog.locators().place(body, slots.locators[slot], slots.recordBytes[slot]);
    }
    return body;
  }

  public long group() {
    return requireNonNull(page().slots).groups[slot];
  }

  /** Names the entry. Of two entries, the one that is served first has the lower rank. */
  public long rank() {
    return ((long) (Backlog.LANES - page().lane.number) << 56) + page().first + slot;
  }

  public Message message() {
    return requireNonNull(page().message(slot));
  }

  public int failures() {
    return page().failures(slot);
  }

  /** See {@link Entry#gate}. */
  public long gate() {
    return requireNonNull(page().slots).gates[slot];
  }

  /** Passes the entry and leaves it to others. */
  public void skip() {
    int lane = page().lane.number;
    skippedTo[lane] = Math.max(skippedTo[lane], pass());
  }

  public Entry take() {
    pass();
    return backlog.take(page(), slot);
  }

  /** Offers the skipped entries again. */
  public void rewind() {
    Arrays.fill(next, 0);
    Arrays.fill(skippedTo, 0);
    Arrays.fill(putBack, null);
  }

  public void close() {
    backlog.unregister(this);
  }

  void onPutBack(int lane, long sequence) {
    if (sequence >= skippedTo[lane]) {
      next[lane] = Math.min(next[lane], sequence);
      return;
    }
    LongSortedSet returned = putBack[lane];
    if (returned == null) {
      returned = new LongAVLTreeSet();
      putBack[lane] = returned;
    }
    returned.add(sequence);
  }

  private Page page() {
    return requireNonNull(page);
  }

  private long pass() {
    int lane = page().lane.number;
    long sequence = page().first + slot;
    LongSortedSet returned = putBack[lane];
    if (returned != null) {
      returned.remove(sequence);
    }
    next[lane] = Math.max(next[lane], sequence + 1);
    return sequence + 1;
  }

  private Step locateEarliest(Runnable onLoaded) {
    // A page's next deadline may be out of date, but is never too late.
    for (page = backlog.pageDueFirst(); page != null; page = backlog.pageDueFirst()) {
      if (page.slots == null && !page.waiting.isEmpty()) {
        slot = page.waiting.nextSetBit(0);
        return load(onLoaded);
      }
      long believed = page.nextDeadline;
      slot = page.findNextDeadline();
      if (slot >= 0 && page.nextDeadline == believed) {
        return Step.FOUND;
      }
    }
    return Step.END;
  }

  private boolean findPutBack(Lane lane) {
    LongSortedSet returned = putBack[lane.number];
    while (returned != null && !returned.isEmpty()) {
      long sequence = returned.firstLong();
      Page holder = lane.pageOf(sequence);
      if (holder != null && holder.waiting.get((int) (sequence - holder.first))) {
        page = holder;
        slot = (int) (sequence - holder.first);
        return true;
      }
      returned.remove(sequence);
    }
    return false;
  }

  private boolean findOnwards(Lane lane) {
    long from = next[lane.number];
    long end = browseEnds == null ? lane.end : Math.min(lane.end, browseEnds[lane.number]);
    for (int i = from < end ? lane.indexFrom(from) : lane.pages.size();
        i < lane.pages.size();
        i++) {
      Page candidate = lane.pages.get(i);
      int found = findIn(candidate, (int) Math.max(0, from - candidate.first));
      if (found >= 0 && candidate.first + found < end) {
        page = candidate;
        slot = found;
        next[lane.number] = candidate.first + found;
        return true;
      }
    }
    next[lane.number] = end;
    return false;
  }

  private int findIn(Page candidate, int from) {
    if (browseEnds != null) {
      return candidate.live.nextSetBit(from);
    }
    return dueBefore == NOT_A_SWEEP ? candidate.waiting.nextSetBit(from) : findDue(candidate, from);
  }

  private int findDue(Page candidate, int from) {
    BitSet waiting = candidate.waiting;
    Slots slots = candidate.slots;
    if (candidate.nextDeadline >= dueBefore) {
      return -1;
    }
    if (slots == null) {
      // Any entry will do to have the slots read.
      return waiting.nextSetBit(from);
    }
    long[] deadlines = slots.deadlines;
    for (int at = waiting.nextSetBit(from); at >= 0; at = waiting.nextSetBit(at + 1)) {
      if (deadlines[at] > 0 && deadlines[at] < dueBefore) {
        return at;
      }
    }
    candidate.findNextDeadline();
    return -1;
  }
}

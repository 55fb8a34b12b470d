package io.heraldmq.store;

import static io.heraldmq.store.format.MalformedBytesException.require;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.MalformedBytesException;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/** Everything that a checkpoint records, and the one reader of the operations that change it. */
final class StoreState {
  // A cursor's rank has the lane in the bits above.
  private static final long SEQUENCE_BOUND = 1L << 56;

  final SendLedger ledger = new SendLedger();
  final Map<String, byte[]> catalog = new LinkedHashMap<>();

  private final PageCache cache;
  private final Operations operations;
  private final Locators locators;
  private final Long2ObjectMap<Backlog> durable = new Long2ObjectOpenHashMap<>();
  private final Set<Backlog> all = new LinkedHashSet<>();

  StoreState(PageCache cache, Operations operations, Locators locators) {
    this.locators = locators;
    this.cache = cache;
    this.operations = operations;
  }

  Backlog backlog(long id) {
    Backlog backlog = durable.get(id);
    if (backlog == null) {
      backlog = new Backlog(id, cache, operations, locators);
      all.add(backlog);
      if (backlog.isDurable()) {
        durable.put(id, backlog);
      }
    }
    return backlog;
  }

  /** False for one that was dropped, or never had an entry. */
  boolean hasBacklog(long id) {
    return durable.containsKey(id);
  }

  /** False if it was dropped before. */
  boolean drop(Backlog backlog) {
    backlog.drop();
    durable.remove(backlog.id(), backlog);
    return all.remove(backlog);
  }

  /** The operations may refer to messages before this position only. */
  void apply(ByteReader in, long journalEnd) {
    while (in.hasMore()) {
      int operation = in.smallNumber();
      switch (operation) {
        case Operations.DROP_BACKLOG -> drop(backlog(in.number()));
        case Operations.PUT -> catalog.put(in.text(), in.bytes());
        case Operations.DELETE -> catalog.remove(in.text());
        case Operations.SENT -> ledger.restore(SentNumbers.read(in));

        case Operations.PAGE -> restore(PageSummary.read(in));
        default -> {
          Lane lane = durableLane(in.number(), in.numberBelow(Backlog.LANES));
          applyToLane(operation, lane, in, journalEnd);
        }
      }
    }
  }

  /** At an orderly stop, an entry that waits is known not to be out. */
  void unmarkWaiting() {
    for (Page page : pages().toList()) {
      BitSet marked = page.dispatched;
      for (int slot = marked.nextSetBit(0); slot >= 0; slot = marked.nextSetBit(slot + 1)) {
        if (page.waiting.get(slot) && page.durable.get(slot)) {
          page.setFailures(slot, page.failures(slot));
          operations.setFailures(page.lane, page.first + slot, page.failures(slot));
        }
      }
    }
  }

  /** A replica that takes over must not use numbers that this store's checkpoint has passed. */
  void writeLaneEnds() {
    durable.values().stream()
        .flatMap(Backlog::lanes)
        .filter(lane -> lane.end != lane.journalledEnd)
        .forEach(operations::laneEnd);
  }

  /** Dirty pages must have been stored. */
  List<PageSummary> summaries() {
    return pages().filter(page -> page.stored != null).map(Page::summary).toList();
  }

  Tables tables() {
    var out = new ByteWriter();
    ledger.writeAll(out);
    durable.values().stream()
        .flatMap(Backlog::lanes)
        .forEach(lane -> Operations.writeLaneEnd(out, lane));
    return new Tables(
        catalog.entrySet().stream().map(each -> Map.entry(each.getKey(), each.getValue())).toList(),
        out);
  }

  /** After a crash, whatever may have gone out counts as having failed at least once. */
  void onRecovered() {
    for (Page page : pages().toList()) {
      BitSet marked = page.dispatched;
      for (int slot = marked.nextSetBit(0); slot >= 0; slot = marked.nextSetBit(slot + 1)) {
        if (page.live.get(slot)) {
          // Not one more for each crash, which would make poison of messages that nobody saw.
          page.setFailures(slot, Math.max(1, page.failures(slot)));
        }
      }
    }
  }

  Stream<Page> pages() {
    return all.stream().flatMap(Backlog::lanes).flatMap(lane -> lane.pages.stream());
  }

  private Lane durableLane(long backlogId, int number) {
    require(backlogId != Backlog.TRANSIENT_ID, "a backlog has no ID");
    return backlog(backlogId).lane(number);
  }

  private void restore(PageSummary page) {
    Lane lane = durableLane(page.backlogId(), page.lane());
    require(
        page.first() >= lane.endOfPages() && page.first() <= lane.end - page.live().length(),
        "a page is out of order");
    lane.backlog.restore(page);
  }

  private static void applyToLane(int operation, Lane lane, ByteReader in, long journalEnd) {
    long sequence = in.number();
    require(sequence >= 0 && sequence < SEQUENCE_BOUND, "an entry's number is out of range");
    switch (operation) {
      case Operations.LANE_END -> {
        require(sequence >= lane.endOfPages(), "a lane ends before its entries do");
        lane.end = sequence;
      }
      case Operations.ENQUEUE -> {
        long locator = in.number();
        int recordBytes = in.numberBelow(Integer.MAX_VALUE);
        require(locator > 0 && locator < journalEnd, "an entry's message is not in the journal");
        require(sequence >= lane.endOfPages(), "an entry is out of order");
        var placement = new Placement(lane.number, in.number(), in.number());
        lane.backlog.insert(lane, sequence, locator, recordBytes, placement, true);
      }
      case Operations.REMOVE -> ifLive(lane, sequence, lane.backlog::erase);
      case Operations.SET_FAILURES -> {
        int count = in.smallNumber();
        ifLive(lane, sequence, (page, slot) -> page.setFailures(slot, count));
      }
      case Operations.MARK_DISPATCHED ->
          markDispatched(lane, sequence, sequence + in.numberBelow(Integer.MAX_VALUE));
      default -> throw new MalformedBytesException("unknown operation " + operation);
    }
    lane.journalledEnd = lane.end;
  }

  private static void markDispatched(Lane lane, long from, long end) {
    for (int i = lane.indexFrom(from);
        i < lane.pages.size() && lane.pages.get(i).first < end;
        i++) {
      Page page = lane.pages.get(i);
      for (int slot = page.live.nextSetBit((int) Math.max(0, from - page.first));
          slot >= 0 && page.first + slot < end;
          slot = page.live.nextSetBit(slot + 1)) {
        page.dispatched.set(slot);
        page.changed();
      }
    }
  }

  private static void ifLive(Lane lane, long sequence, ObjIntConsumer<Page> action) {
    Page page = lane.pageOf(sequence);
    if (page != null) {
      action.accept(page, (int) (sequence - page.first));
    }
  }
}

package io.heraldmq.engine;

import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one page of a queue, or of the scheduled messages, and changes nothing. */
final class Browse extends Scan {
  private static final int MOST_MILLIS = 2_000;
  private static final long MOST_PAGE_BYTES = 4 << 20;
  private static final Pattern POSITION = Pattern.compile("(\\d)-(\\d{1,18})(?:-(\\d{1,18}))?");

  final CompletableFuture<MessagePage> result = new CompletableFuture<>();
  private final Dispatcher source;
  private final boolean scheduled;
  private final Selection selection;
  private final Predicate<Destination> readable;
  private final boolean bounded;
  private final List<MessagePage.Item> items = new ArrayList<>();
  private boolean opened;
  private int lane = Backlog.LANES - 1;
  private long sequence;

  /** Where that lane ended when a page first came to it, or 0 before then. */
  private long laneEnd;

  private long scanned;
  private long bytes;

  /** If it is bounded, later pages leave out what has joined a lane since the first read of it. */
  Browse(
      Core core,
      Dispatcher source,
      Selection selection,
      Predicate<Destination> readable,
      @Nullable String from,
      boolean bounded)
      throws Refusal {
    super(core, MOST_MILLIS);
    this.source = source;
    this.selection = selection;
    this.readable = readable;
    this.bounded = bounded;
    scheduled = source.equals(core.scheduler.place.dispatcher);
    if (from != null) {
      Matcher position = POSITION.matcher(from);
      if (!position.matches()) {
        throw new Refusal(
            Refusal.Kind.INVALID_SELECTOR, "'" + from + "' is not the 'next' of an earlier page");
      }
      lane = Integer.parseInt(position.group(1));
      sequence = Long.parseLong(position.group(2));
      laneEnd = position.group(3) == null ? 0 : Long.parseLong(position.group(3));
    }
  }

  @Override
  @Nullable Cursor nextCursor() {
    if (opened) {
      return null;
    }
    opened = true;
    Cursor cursor = source.backlog.browsingCursor();
    cursor.startAt(lane, sequence);
    return cursor;
  }

  @Override
  boolean wants(Cursor at) {
    if (laneEnd > 0 && at.lane() == lane && at.sequence() >= laneEnd) {
      at.startAt(lane - 1, 0);
      return false;
    }
    // A full page ends only once there is known to be more, so that the last page says so.
    if (items.size() >= selection.max() || bytes >= MOST_PAGE_BYTES) {
      stop();
      return false;
    }
    return true;
  }

  @Override
  void visit(Cursor at) {
    scanned++;
    if (bounded && (laneEnd == 0 || lane != at.lane())) {
      laneEnd = at.laneEnd();
    }
    lane = at.lane();
    sequence = at.sequence() + 1;
    Message message = scheduled ? at.message() : source.present(at.message());
    int redeliveries = message.redeliveryCount() + at.failures();
    // A selector that ran first would tell of a hidden message by where the page ends.
    if (readable.test(message.destination()) && selection.takes(message, redeliveries)) {
      long dueMillis = scheduled ? at.deadlineMillis() : 0;
      items.add(new MessagePage.Item(message, !at.isWaiting(), redeliveries, dueMillis));
      bytes += message.footprintBytes();
    }
  }

  @Override
  void finish(boolean complete) {
    String next = lane + "-" + sequence + (bounded ? "-" + laneEnd : "");
    result.complete(new MessagePage(List.copyOf(items), complete ? null : next, scanned));
  }
}

package io.heraldmq.engine;

import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.message.Message;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one page of a queue, or of the scheduled messages, and changes nothing. */
final class Browse extends Scan {
  private static final int MOST_MILLIS = 2_000;
  private static final long MOST_PAGE_BYTES = 4 << 20;
  private static final Pattern POSITION = Pattern.compile("(\\d)-(\\d{1,18})");

  final CompletableFuture<MessagePage> result = new CompletableFuture<>();
  private final Dispatcher source;
  private final boolean scheduled;
  private final Selection selection;
  private final List<MessagePage.Item> items = new ArrayList<>();
  private boolean opened;
  private int lane = Backlog.LANES - 1;
  private long sequence;
  private long scanned;
  private long bytes;

  Browse(Core core, Dispatcher source, Selection selection, @Nullable String from) throws Refusal {
    super(core, MOST_MILLIS);
    this.source = source;
    this.selection = selection;
    scheduled = source.equals(core.scheduler.place.dispatcher);
    if (from != null) {
      Matcher position = POSITION.matcher(from);
      if (!position.matches()) {
        throw new Refusal(
            Refusal.Kind.INVALID_SELECTOR, "'" + from + "' is not the 'next' of an earlier page");
      }
      lane = Integer.parseInt(position.group(1));
      sequence = Long.parseLong(position.group(2));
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
    lane = at.lane();
    sequence = at.sequence() + 1;
    Message message = scheduled ? at.message() : source.present(at.message());
    int redeliveries = message.redeliveryCount() + at.failures();
    if (selection.takes(message, redeliveries)) {
      long dueMillis = scheduled ? at.deadlineMillis() : 0;
      items.add(new MessagePage.Item(message, !at.isWaiting(), redeliveries, dueMillis));
      bytes += message.footprintBytes();
    }
  }

  @Override
  void finish(boolean complete) {
    result.complete(
        new MessagePage(List.copyOf(items), complete ? null : lane + "-" + sequence, scanned));
  }
}

package io.heraldmq.engine;

import io.heraldmq.engine.view.EventPage;
import io.heraldmq.engine.view.EventQuery;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Cursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one page of the event history, from either end. */
final class EventSearch extends Scan {
  private static final int MOST_MILLIS = 2_000;
  // Cursors only go forwards, so the way back is taken in stretches of this length.
  private static final int STRETCH = 256;

  final CompletableFuture<EventPage> result = new CompletableFuture<>();
  private final EventQuery query;
  private final Predicate<Destination> readable;
  private final @Nullable String lowerCaseText;
  private final ArrayDeque<Backlog> volumes;
  private final long latest;
  private final long lost;
  private final List<EventPage.Item> items = new ArrayList<>();
  private long position;

  // On the way back: the stretch that is being read, and what it has given so far.
  private long stretchStart;
  private long stretchEnd = Long.MAX_VALUE;
  private long firstInStretch = Long.MAX_VALUE;
  private boolean pastTheStart;
  private final ArrayDeque<EventPage.Item> stretch = new ArrayDeque<>();

  EventSearch(Core core, EventQuery query, Predicate<Destination> readable) {
    super(core, MOST_MILLIS);
    this.query = query;
    this.readable = readable;
    lowerCaseText = query.text() == null ? null : query.text().toLowerCase(Locale.ROOT);
    volumes = new ArrayDeque<>(core.advisories.volumesAfter(query.after()));
    latest = core.advisories.latestSequence();
    lost = query.after() > 0 ? core.advisories.forgottenAfter(query.after()) : 0;
    position = query.newestFirst() ? Math.min(query.before(), latest + 1) : query.after();
  }

  @Override
  @Nullable Cursor nextCursor() {
    if (!query.newestFirst()) {
      return volumes.isEmpty() ? null : volumes.removeFirst().browsingCursor();
    }
    while (!stretch.isEmpty() && items.size() < query.limit()) {
      items.add(stretch.removeLast());
    }
    if (items.size() >= query.limit()) {
      position = items.get(items.size() - 1).sequence();
      return null;
    }
    position = Math.min(position, firstInStretch);
    return pastTheStart ? null : earlierStretch();
  }

  /** The history's index has each event's sequence number as its group, and its time. */
  @Override
  boolean wants(Cursor at) {
    long sequence = at.group();
    boolean tooOld = sequence <= query.after() || at.deadlineMillis() < query.sinceMillis();
    if (query.newestFirst()) {
      if (at.sequence() >= stretchEnd) {
        endStretch();
        return false;
      }
      firstInStretch = Math.min(firstInStretch, sequence);
      pastTheStart |= tooOld;
    } else if (!tooOld && items.size() >= query.limit()) {
      stop();
      return false;
    } else if (tooOld) {
      position = Math.max(position, sequence);
    }
    return !tooOld && sequence < query.before();
  }

  @Override
  void visit(Cursor at) {
    EventPage.Item item = itemOf(at.group(), at.message());
    if (!query.newestFirst()) {
      position = item.sequence();
    }
    if (selects(item)) {
      (query.newestFirst() ? stretch : items).add(item);
    }
  }

  @Override
  void finish(boolean complete) {
    boolean earlierLeft =
        query.newestFirst()
            && (!stretch.isEmpty() || (!pastTheStart && (stretchStart > 0 || !volumes.isEmpty())));
    var page = new EventPage(List.copyOf(items), position, !complete || earlierLeft, latest, lost);
    if (items.isEmpty()) {
      result.complete(page);
    } else {
      // Nobody is told of an event that a crash could undo.
      core.whenDurable(() -> result.complete(page));
    }
  }

  private @Nullable Cursor earlierStretch() {
    if (volumes.isEmpty()) {
      return null;
    }
    Backlog volume = volumes.getLast();
    stretchEnd = stretchStart > 0 ? stretchStart : volume.size();
    stretchStart = Math.max(0, stretchEnd - STRETCH);
    if (stretchStart == 0) {
      volumes.removeLast();
    }
    Cursor cursor = volume.browsingCursor();
    cursor.startAt(0, stretchStart);
    return cursor;
  }

  private boolean selects(EventPage.Item item) {
    Destination at = query.destination();
    String text = lowerCaseText;
    return (query.types().isEmpty() || query.types().stream().anyMatch(item.type()::startsWith))
        && (at == null
            || at.toString().equals(item.destination())
            || at.toString().equals(item.details().get("target")))
        && (text == null
            || Stream.concat(
                    Stream.of(item.type(), item.destination(), item.reason()),
                    item.details().values().stream())
                .filter(Objects::nonNull)
                .anyMatch(value -> value.toString().toLowerCase(Locale.ROOT).contains(text)));
  }

  private EventPage.Item itemOf(long sequence, Message advisory) {
    Map<String, Object> details = new LinkedHashMap<>();
    MessageProperties.decode(advisory.properties())
        .forEach(
            (name, value) -> {
              if (value != null && !name.startsWith("originBroker")) {
                details.put(name, value);
              }
            });
    if (advisory.subject() instanceof Message about && !readable.test(about.destination())) {
      // It is a consumer's exception, which may well quote the message.
      details.remove("reason");
    }
    details.remove("eventSequence");
    details.remove("orignalDestination");
    Object messageId = details.remove("orignalMessageId");
    if (messageId != null) {
      details.put("messageId", messageId);
    }
    return new EventPage.Item(
        sequence,
        advisory.timestamp(),
        String.valueOf(details.remove("eventType")),
        (String) details.remove("eventDestination"),
        (String) details.remove("reason"),
        Collections.unmodifiableMap(details));
  }
}
